// The JavaScript client behind the calls that drivers.py makes: one JSON line in, one out.
import { createInterface } from "node:readline";
import { connect, ScarlogError } from "scarlog";

let table;
const commits = [];
const statuses = [];

const calls = {
  async open(link, after, seconds) {
    table = await connect(link, { after: after ?? undefined, patience: seconds * 1000 });
    table.on("commit", (commit) => commits.push(commit.seq));
    table.on("status", (status) => statuses.push(status));
    table.on("went_back", () => statuses.push("went_back"));
  },
  send: (command, options) => table.send(command, options),
  close: () => table.close(),
  look: () => ({ seq: table.seq, state: table.state, seat: table.seat, table: table.info, commits, statuses }),
  post: (route, body) => table.api.post(table.path(route), body),
  upload: (route, text) => table.api.upload(table.path(route), new Blob([text])),
  download: async (route, query) => (await table.api.download(table.path(route), query)).blob.text(),
};

async function answer({ number, name, values }) {
  try {
    console.log(JSON.stringify({ number, result: (await calls[name](...values)) ?? null }));
  } catch (error) {
    if (!(error instanceof ScarlogError)) throw error;
    console.log(JSON.stringify({ number, result: { error: error.code } }));
  }
}

for await (const line of createInterface({ input: process.stdin })) answer(JSON.parse(line));
table?.close(); // the process must now end by itself, with no timer left running
