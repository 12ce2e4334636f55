// Ending a session, and taking the log home.
import { button, h } from "../lib/dom.js";
import { save } from "../lib/files.js";
import { askFor, check, Form, select, text } from "../lib/form.js";
import { listItem } from "./frame.js";

/** @typedef {import("../table/context.js").TableContext} TableContext */

const FORMATS = [
  ["html", "Recap", "A page to read, print or send round."],
  ["md", "Recap as Markdown", "For a wiki or a chat."],
  ["csv", "Spreadsheet", "One row for each thing that happened."],
  ["jsonl", "Archive", "The log, for other programs."],
];

/** @param {TableContext} context */
const heading = (context) => (context.isGm ? "Session" : "Recap");

/** @param {TableContext} context */
export function recordsButton(context) {
  return button("button", heading(context), () => context.attempt(() => openRecords(context)));
}

/** @param {TableContext} context @param {string} [news] */
async function openRecords(context, news) {
  const { table } = context;
  /** @type {{ sessions: { number: number, title: string | null, ended: boolean }[] }} */
  const { sessions } = await table.api.get(table.path("/sessions"));
  const last = sessions.at(-1);
  /** @type {import("../lib/form.js").Option[]} */
  const options = sessions.map(({ number, title }) => [
    number,
    `Session ${number}${title ? `: ${title}` : ""}`,
  ]);
  const fields = () => [
    select("session", "Covering", { options: [[undefined, "The whole campaign"], ...options.reverse()] }),
    check("secrets", "Include what players may not see", { shown: context.isGm }),
  ];
  const form = new Form({}, fields, context.draw);
  /** @param {string} format */
  const download = async (format) => {
    const { session, secrets } = form.value;
    const audience = secrets ? undefined : "players";
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const time_zone = timeZone === "Etc/Unknown" ? undefined : timeZone;
    save(await table.api.download(table.path("/export"), { format, session, audience, time_zone }));
  };
  const asBackup = () =>
    form.value.secrets && !form.value.session
      ? " This one is a full backup, which can be imported."
      : " For a backup that can be imported, cover the whole campaign and include what players may not see.";
  /** @param {import("../table/types.js").Command} command @param {string} news */
  const sendAndReturn = (command, news) => context.send({ command }).then(() => openRecords(context, news));
  const end = () =>
    askFor(
      context,
      { title: "End the session", fields: () => [text("title", "A title, if it deserves one")] },
      ({ title }) => sendAndReturn({ type: "end_session", title }, `Session ${last?.number ?? 1} has ended.`),
    );
  const retitle = () => {
    const { number: session, title } =
      sessions.find(({ number }) => number === form.value.session) ?? sessions[sessions.length - 1];
    askFor(
      context,
      { title: `Session ${session}`, verb: "Save", base: { title }, fields: () => [text("title", "Title")] },
      ({ title }) => sendAndReturn({ type: "title_session", session, title }, "The title is saved."),
    );
  };
  const rename = () =>
    askFor(
      context,
      {
        title: "Rename the table",
        base: { name: table.info.name },
        fields: () => [text("name", "Name", { required: true })],
      },
      (edit) => table.api.patch(table.path(), edit),
    );
  const body = () => [
    news && h("p.banner", { role: "status" }, news),
    context.isGm &&
      h(
        "div.actions",
        {},
        last && !last.ended && button("button.primary", "End the session…", end),
        last && button("button", "Edit the title…", retitle),
        button("button", "Rename the table…", rename),
        h("a.button", { href: "/" }, "Other tables, or import"),
      ),
    form.view(),
    h(
      "ul.list",
      {},
      FORMATS.map(([format, name, use]) =>
        listItem(
          format,
          h("b", {}, name),
          [use, context.isGm && format === "jsonl" && asBackup()],
          context.button("button", "Download", () => download(format), { "aria-label": `Download ${name}` }),
        ),
      ),
    ),
    h("p.credit", {}, context.rules.credit),
  ];
  context.open({ title: heading(context), body });
}
