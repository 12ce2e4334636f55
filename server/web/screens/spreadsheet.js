// A GM's spreadsheet: what was read from it, before anything is added to the table or the library.
import { randomId } from "/client/scarlog.js";
import { h } from "../lib/dom.js";
import { filePicker } from "../lib/files.js";
import { check, Form, fieldset, named, select } from "../lib/form.js";
import { count, sentence, title } from "../lib/words.js";
import { VISIBILITIES } from "../table/card.js";

/**
 * @typedef {import("../table/context.js").TableContext} TableContext
 * @typedef {import("../lib/form.js").Option} Option
 * @typedef {"table" | "library"} Place
 * @typedef {object} Preview
 * @property {string | null} sheet
 * @property {string | null} flaw
 * @property {{ heading: string, field: string | null }[]} columns
 * @property {string[]} fields
 * @property {{ row: number, cells: Record<string, string>, at_table: boolean }[]} lines
 * @property {{ row: number, column: string, text: string, remark: string }[]} remarks
 * @property {string[]} unused_columns
 * @property {string[]} unused_sheets
 * @property {string[]} bad_rows
 * @property {number} rows
 * @property {number} actors
 * @property {number} in_library
 * @property {number} more_remarks
 * @property {number} more_bad_rows
 */

const A_FIGHT = 20; // rows. A longer file is more likely a bestiary
const SHOWN = 60;
const LISTED = 4; // remarks, before the rest are folded away
/** @type {Record<string, string>} */
const LABELS = { actor: "Id", count: "How many", dodge_parry: "Dodge/Parry", exact_fields: "Other details" };

/** @param {string} field */
const labelOf = (field) => LABELS[field] ?? title(field);

/** @param {TableContext} context @param {string} label @param {Place} [place] */
export function spreadsheetPicker(context, label, place) {
  return filePicker(label, ".csv,.tsv,.txt,.xlsx,.ods", (file) => openSpreadsheet(context, file, place));
}

/** @param {TableContext} context @param {Blob | string} file Or pasted rows. @param {Place} [place] The likelier one. */
export function openSpreadsheet(context, file, place) {
  const { table, layout } = context;
  const id = randomId();
  /** @type {Preview | undefined} */
  let preview;
  let reading = Promise.resolve();
  /** @type {Record<string, string | null>} Only those that the GM has pointed elsewhere. */
  let columns = Object.create(null);

  const choices = () => {
    const { sheet, kind } = form.value;
    return { sheet, kind, columns: JSON.stringify(columns) };
  };
  const read = () => {
    reading = reading.then(async () => {
      if (preview && (form.value.sheet ?? preview.sheet) !== preview.sheet) columns = Object.create(null);
      preview = await table.api.upload(table.path("/roster/preview"), file, choices()).catch(context.fail);
      context.draw();
    });
  };

  const fields = () => {
    if (!preview) return [];
    const { sheet, unused_sheets: others, lines } = preview;
    const heroes = lines.filter(({ at_table }) => at_table).map(({ cells }) => cells.name);
    /** @type {Option[]} */
    const sheets = [sheet ?? "", ...others].sort().map((name) => [name, name]);
    return [
      select("sheet", "Sheet", { options: sheets, initial: sheet, required: true, shown: others.length > 0 }),
      select("kind", "Rows with no kind are", {
        options: named(layout.kinds),
        initial: layout.foe,
        shown: layout.kinds.length > 1,
      }),
      select("foes", "Foes come to the table", { options: VISIBILITIES, initial: "hidden", required: true }),
      check(
        "update",
        `Update ${heroes.join(", ")}, rather than add ${heroes.length > 1 ? "them" : "a copy"}`,
        {
          initial: true,
          required: true,
          shown: heroes.length > 0,
        },
      ),
    ];
  };
  const form = new Form({}, fields, read);

  /** @param {Place} where */
  const add = async (where) => {
    await reading;
    const query = { ...choices(), skip_bad_rows: true }; // which the page has listed
    if (where === "table") {
      const { foes, update } = form.value;
      context.checkLive();
      await table.api.upload(table.path("/roster"), file, {
        ...query,
        id,
        foes,
        heroes: update ? "update" : "add",
      });
      return context.close();
    }
    const { added, replaced } = await table.api.upload(table.path("/library"), file, query);
    context.close();
    context.tell(
      `The library has ${added.toLocaleString("en")} more${replaced ? `, and ${replaced} replaced` : ""}.`,
    );
  };

  /** @param {Preview} found */
  const columnsView = ({ columns: all, fields, unused_columns: unused }) => {
    const chooser = (/** @type {Preview["columns"][0]} */ { heading, field }) => {
      const onchange = (/** @type {any} */ event) => {
        columns[heading] = event.target.value || null;
        read();
      };
      const options = ["", ...fields].map((each) =>
        h("option", { value: each }, each ? labelOf(each) : "Left out"),
      );
      const chosen = h(
        "select",
        { value: field ?? "", "aria-label": `Column ${heading}`, onchange },
        options,
      );
      return h("label.field", { key: heading, "data-unused": !field }, h("span", {}, heading), chosen);
    };
    const shown = all.filter(({ heading, field }) => field || unused.includes(heading) || heading in columns);
    return fieldset("What each column gives", h("div.columns", {}, shown.slice(0, 200).map(chooser)));
  };

  /** @param {Preview} found */
  const buttons = ({ rows, actors, in_library: known }) => {
    const likelier = place ?? (rows > A_FIGHT ? "library" : "table");
    /** @param {Place} where @param {string} label */
    const button = (where, label) =>
      context.button(where === likelier ? "button.primary" : "button", label, () => add(where), {
        off: !rows,
      });
    return h(
      "footer.actions",
      {},
      h(
        "span.hint",
        {},
        `${count(actors, "actor")}.`,
        known > 0 && ` ${known} would replace those of the same name in the library.`,
      ),
      button("library", "Add to the library"),
      button("table", "Add to the table"),
    );
  };

  const body = () =>
    preview
      ? [leftOut(preview), form.view(), columnsView(preview), linesView(preview), buttons(preview)]
      : !context.error && h("p.hint", {}, "Reading it…");
  context.open({ title: "What the spreadsheet holds", body, wide: true });
  read();
}

/** @param {Preview} preview */
function leftOut({
  flaw,
  bad_rows: bad,
  more_bad_rows,
  remarks,
  more_remarks,
  unused_columns: unused,
  rows,
}) {
  /** @param {string} message */
  const plain = (message) => sentence({ message }, labelOf);
  /** @param {string} tag @param {string} heading @param {string[]} lines */
  const list = (tag, heading, lines) =>
    lines.length > 0 &&
    h(
      tag,
      { open: lines.length <= LISTED || (!rows && bad.length > 0) },
      h("summary", {}, heading),
      h(
        "ul.remarks",
        { tabindex: 0 },
        lines.map((line) => h("li", {}, line)),
      ),
    );
  return h(
    "div.left-out",
    { role: "status" },
    flaw && h("p.error", {}, plain(flaw)),
    list(
      "details.bad",
      `${count(bad.length + more_bad_rows, "row")} cannot be read, and will be left out`,
      bad.map(plain),
    ),
    list(
      "details",
      `${count(remarks.length + more_remarks, "cell")} not read in full`,
      remarks.map(({ row, column, text, remark }) => `Row ${row}, ${column}: “${text}” ${remark}.`),
    ),
    unused.length > 0 && h("p.hint", {}, `These columns are left out: ${unused.slice(0, 200).join(", ")}.`),
  );
}

/** @param {Preview} preview */
function linesView({ lines, rows }) {
  const shown = lines.slice(0, SHOWN);
  const fields = [
    ...new Set(shown.flatMap(({ cells }) => Object.keys(cells).filter((field) => cells[field]))),
  ];
  const body = shown.map(({ row, cells }) =>
    h(
      "tr",
      { key: row },
      fields.map((field) => h(field === "name" ? "th" : "td", {}, cells[field])),
    ),
  );
  const head = h(
    "tr",
    {},
    fields.map((field) => h("th", {}, labelOf(field))),
  );
  return (
    rows > 0 && [
      h(
        "div.grid",
        { role: "region", "aria-label": "As it was read", tabindex: 0 },
        h("table", {}, h("thead", {}, head), h("tbody", {}, body)),
      ),
      rows > shown.length && h("p.hint", {}, `And ${count(rows - shown.length, "more row")}.`),
    ]
  );
}
