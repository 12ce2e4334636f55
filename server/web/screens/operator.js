// The operator's list of tables.
import { Api } from "/client/scarlog.js";
import { button, h } from "../lib/dom.js";
import { filePicker } from "../lib/files.js";
import { askFor, Form, formView, select, text } from "../lib/form.js";
import { forgetSeats, keepSeat, remember, seatPage, seats } from "../lib/keyring.js";
import { Screen } from "../lib/screen.js";
import { count } from "../lib/words.js";
import { listItem } from "./frame.js";
import { landing } from "./join.js";

/** @typedef {{ id: string, name: string, rules: string, seq: number, created_at: string }} Listed */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** As a page shows it. @param {string} name */
const squeezed = (name) => name.normalize().trim().replace(/\s+/g, " ");

/** @param {Element} root @param {string | null} token */
export function showOperator(root, token) {
  let api = new Api(location.origin, token ?? undefined);
  /** @type {Listed[] | undefined} */
  let tables;
  /** @type {Record<string, { title: string, credit: string }>} */
  let games = {};
  let loading = Boolean(token);

  const load = async () => {
    try {
      [{ tables }, games] = await Promise.all([api.get("/v1/tables"), api.get("/v1/rules")]);
    } finally {
      loading = false;
    }
  };

  /** @param {{ table: string, seat: string, token: string }} seated @param {string} title @param {string} [query] */
  const sit = ({ table, seat, token }, title, query = "") => {
    const kept = keepSeat(seat, { token, table, title, name: "GM", role: "gm" });
    location.assign(kept ? seatPage(seat) + query : `/join?${query}#${token}`);
  };

  /** This device's own GM seat if it still has one, or else a new one. @param {Listed} table */
  const open = async ({ id, name }) => {
    /** @type {{ seats: { id: string, role: string }[] }} */
    const listed = await api.get(`/v1/tables/${id}/seats`);
    const own = seats().find(([seat]) => listed.seats.some((each) => each.id === seat && each.role === "gm"));
    if (own) location.assign(seatPage(own[0]));
    else sit(await api.post(`/v1/tables/${id}/seats`, { name: "GM", role: "gm" }), name);
  };

  const game = () => {
    /** @type {import("../lib/form.js").Option[]} */
    const options = Object.entries(games).map(([rules, { title }]) => [rules, title]);
    return select("rules", "Game", { options, initial: options[0][0], required: true });
  };
  /** @param {{ name: string, rules: string }} table @param {string} [query] */
  const begin = async (table, query) => sit(await api.post("/v1/tables", table), table.name, query);
  const create = () => {
    const fields = () => [text("name", "Name", { required: true }), game()];
    askFor(screen, { title: "New table", verb: "Create the table", fields }, begin);
  };
  const sample = () =>
    askFor(screen, { title: "Try a sample fight", verb: "Begin", fields: () => [game()] }, ({ rules }) =>
      begin({ name: "Sample fight", rules }, "&sample"),
    );
  /** @param {File} file */
  const restore = (file) =>
    screen.attempt(async () => sit(await api.upload("/v1/tables/import", file), file.name));
  /** @param {Listed} table */
  const remove = ({ id, name }) => {
    const note = `This erases ${name} and its whole log, and cannot be undone. Download its archive first if you may want it back.`;
    const fields = () => [text("confirm", "Type the table's name", { required: true })];
    askFor(
      screen,
      { title: `Delete ${name}`, verb: "Delete for good", note, fields },
      async ({ confirm }) => {
        if (squeezed(confirm) !== squeezed(name))
          throw new Error(`That is not this table's name, which is ${name}.`);
        await api.delete(`/v1/tables/${id}`, { confirm: name });
        forgetSeats((key) => key.table === id);
        await load();
      },
    );
  };

  /** @param {Listed} table */
  const row = (table) =>
    listItem(
      table.id,
      h("h3", {}, table.name),
      `${games[table.rules]?.title ?? table.rules} · ${count(table.seq, "step")} · made ${WHEN.format(new Date(table.created_at))} · ${table.id}`,
      button("button.quiet", "Delete", () => remove(table), { "aria-label": `Delete ${table.name}` }),
      screen.button("button", "Open", () => open(table), { "aria-label": `Open ${table.name}` }),
    );

  /** @param {Listed[]} listed */
  const listView = (listed) => [
    h(
      "div.actions",
      {},
      button("button.primary", "New table", create),
      button("button", "Try a sample fight", sample),
      filePicker("Import an archive", ".jsonl", restore),
    ),
    listed.length
      ? h(
          "ul.list",
          { "aria-label": "Tables" },
          [...listed].sort((a, b) => b.created_at.localeCompare(a.created_at)).map(row),
        )
      : h("p", {}, "No tables yet. The sample fight shows the ropes in a minute."),
    Object.values(games).map(({ credit }) => h("p.credit", {}, credit)),
  ];

  const lock = new Form(
    {},
    () => [text("token", "Operator's token or link", { required: true })],
    () => screen.draw(),
  );
  const unlock = async () => {
    const typed = lock.value.token?.split("#").at(-1);
    api = new Api(location.origin, typed);
    await load();
    remember("admin", typed);
  };
  const lockedView = () => [
    seats().length > 0 &&
      h(
        "ul.list",
        { "aria-label": "Your seats" },
        seats().map(([seat, key]) =>
          listItem(
            seat,
            h("h3", {}, key.title),
            `as ${key.name}`,
            h("a.button", { href: seatPage(seat) }, "Sit down"),
          ),
        ),
      ),
    h(
      "p",
      {},
      "To play, scan your GM's QR code. To run a table, open the link that ",
      h("code", {}, "scarlog serve"),
      " printed.",
    ),
    formView(screen, lock.view(), "Show the tables", unlock),
  ];

  /** @type {Screen} */
  const screen = new Screen(root, () =>
    landing("Every wound, on the record.", tables ? listView(tables) : !loading && lockedView()),
  );
  if (token) screen.attempt(load);
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}
