// The library's dialog: search it, bring creatures and encounters on, and take it elsewhere.
import { Api } from "/client/scarlog.js";
import { button, h } from "../lib/dom.js";
import { save } from "../lib/files.js";
import { askFor, labelled, select, several, text } from "../lib/form.js";
import { seats } from "../lib/keyring.js";
import { count } from "../lib/words.js";
import { bringOn, saveToLibrary, searchLibrary } from "../table/library.js";
import { listItem } from "./frame.js";
import { spreadsheetPicker } from "./spreadsheet.js";

/**
 * @typedef {import("../table/context.js").TableContext} TableContext
 * @typedef {import("../table/library.js").Entry} Entry
 */

const SHOWN = 30;

/** @param {TableContext} context @param {string[]} [marked] The actors that the GM has marked as targets. */
export function openLibrary(context, marked = []) {
  const { table } = context;
  let typed = "";
  /** @type {Awaited<ReturnType<typeof searchLibrary>> | undefined} */
  let found;
  let searching = Promise.resolve();

  const search = () => {
    searching = searching.then(async () => {
      found = await searchLibrary(context, typed, SHOWN).catch(context.fail);
      context.draw();
    });
  };

  /** @param {Entry} entry @param {boolean} hidden */
  const add = (entry, hidden) => bringOn(context, entry, found?.copies ?? 1, hidden).then(context.close);

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    context.attempt(async () => {
      await searching;
      const [first] = typed.trim() && found ? found.entries : [];
      if (first) await add(first, !event.shiftKey && !first.heroes);
    });
  };

  /** @param {Entry} entry */
  const row = (entry) => {
    const { shelf, name, summary, heroes } = entry;
    const copies = found && found.copies > 1 ? ` ${found.copies}` : "";
    /** @param {string} tag @param {string} label @param {() => Promise<unknown>} work */
    const action = (tag, label, work) =>
      context.button(tag, label, work, { "aria-label": `${label}: ${name}` });
    const remove = async () =>
      context.confirm(`Remove ${name}`, "It leaves the library for good. Any at the table stay.", () =>
        table.api.delete(table.path("/library"), { shelf, name }),
      );
    const heading = [h("b", {}, name), shelf === "encounters" && [" ", h("span.tag", {}, "Encounter")]];
    return listItem(
      `${shelf} ${name}`,
      heading,
      summary,
      !heroes && action("button.small", `Add${copies} hidden`, () => add(entry, true)),
      action("button.small", `Add${copies} in sight`, () => add(entry, false)),
      action("button.link", "Remove", remove),
    );
  };

  const results = () => {
    if (!found) return null;
    const { entries, total } = found;
    const none = typed.trim()
      ? "Nothing in the library has that name."
      : "The library is empty. Add a spreadsheet, or tap a card's name and save it.";
    return [
      h("p.hint", { role: "status" }, total ? `${entries.length} of ${total.toLocaleString("en")}.` : none),
      h("ul.list", {}, entries.map(row)),
    ];
  };

  const oninput = (/** @type {any} */ event) => {
    typed = event.target.value;
    search();
  };
  const download = async () => save(await table.api.download(table.path("/library.csv")));
  const body = () => [
    labelled(
      "Search",
      h("input", {
        autofocus: true,
        autocomplete: "off",
        maxlength: 200,
        placeholder: "3 goblin",
        oninput,
        onkeydown,
      }),
      "Start with a number for several. Enter adds the first, hidden, and Shift+Enter in sight.",
    ),
    results(),
    h(
      "footer.actions",
      {},
      spreadsheetPicker(context, "Add a spreadsheet", "library"),
      button("button", "Save an encounter…", () => askForEncounter(context, marked)),
      context.button("button", "Copy to another table…", () => askWhereTo(context)),
      context.button("button", "Download", download),
      button("button.quiet", "Empty…", () => askToEmpty(context)),
    ),
  ];
  context.open({ title: "Library", body, wide: true });
  search();
}

/** @param {TableContext} context @param {string[]} marked */
function askForEncounter(context, marked) {
  const foes = context.actors.filter(({ kind }) => kind !== "hero").map(({ id }) => id);
  const fields = () => [
    text("name", "Name", { required: true }),
    several("actors", "Who is in it", { options: context.actorOptions() }),
  ];
  const note = "They are saved unharmed.";
  const base = { actors: marked.length ? marked : foes };
  askFor(context, { title: "Save an encounter", verb: "Save", note, base, fields }, ({ name, actors }) =>
    saveToLibrary(context, actors, name),
  );
}

/** The tables on offer are those that this device has run. @param {TableContext} context */
async function askWhereTo(context) {
  const { table } = context;
  const others = seats().filter(
    ([, key]) => key.role === "gm" && key.rules === table.info.rules && key.table !== table.info.id,
  );
  if (!others.length)
    throw new Error(
      "Open another table of this game on this device first. Or download the library, and drop it there.",
    );
  /** @type {import("../lib/form.js").Option[]} */
  const options = others.map(([seat, key]) => [seat, key.title]);
  const fields = () => [select("seat", "Table", { options, initial: options[0][0], required: true })];
  const note = "Each creature or encounter replaces any of its name there.";
  askFor(context, { title: "Copy the library", verb: "Copy", note, fields }, async ({ seat }) => {
    const [, key] = others.find(([id]) => id === seat) ?? others[0];
    const { blob } = await table.api.download(table.path("/library.csv"));
    const copied = await new Api(table.api.url, key.token).upload(`/v1/tables/${key.table}/library`, blob);
    context.tell(`Copied ${count(copied.added + copied.replaced, "item")} to ${key.title}.`);
  });
}

/** @param {TableContext} context */
function askToEmpty(context) {
  const { table } = context;
  context.confirm(
    "Empty the library",
    "This cannot be undone. Download it first if you may want it back.",
    async () => {
      for (const shelf of ["creatures", "encounters"])
        await table.api.delete(table.path("/library"), { shelf, all: true });
    },
  );
}
