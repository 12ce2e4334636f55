// Bringing actors to the table, by a form or from a spreadsheet, and taking them away.
import { button, h } from "../lib/dom.js";
import { save } from "../lib/files.js";
import { askFor, labelled, select, several } from "../lib/form.js";
import { VISIBILITIES } from "../table/card.js";
import { openSpreadsheet, spreadsheetPicker } from "./spreadsheet.js";

/**
 * @typedef {import("../table/context.js").TableContext} TableContext
 * @typedef {import("../table/attack.js").AttackBar} AttackBar
 */

/** A file may be dropped anywhere on the screen, and rows may be pasted there. @param {TableContext} context */
export function acceptSpreadsheets(context) {
  /** @param {Event} event @param {Blob | string | undefined} file */
  const take = (event, file) => {
    if (!file) return;
    event.preventDefault();
    context.attempt(async () => {
      context.checkLive();
      openSpreadsheet(context, file, context.dialog?.title === "Library" ? "library" : undefined);
    });
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer?.files[0]));
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const isField = /** @type {Element} */ (event.target).matches?.("input, textarea:not(.paste)");
    if (!isField && text.trim().includes("\n")) take(event, text);
  });
}

/** Reveal an ambush, or sweep away the fallen. @param {TableContext} context @param {AttackBar} [attack] */
function changeSeveral(context, attack) {
  const fields = () => [
    several("actors", "Who", { options: context.actorOptions() }),
    select("visibility", "What to do", { options: [...VISIBILITIES, [undefined, "Remove from the table"]] }),
  ];
  const base = { actors: attack?.targets ?? [], visibility: "masked" };
  askFor(
    context,
    { title: "Hide, reveal or remove", verb: "Do it", base, fields },
    async ({ actors, visibility }) => {
      /** @type {string[]} */
      const present = actors.filter((/** @type {string} */ id) => id in context.state.actors);
      if (!present.length) throw new Error("Tick at least one.");
      const updates = present.map((actor) => ({ type: "set_actor", actor, visibility }));
      const commands = visibility
        ? [{ type: "add_actors", actors: [], updates }]
        : present.map((actor) => ({ type: "remove_actor", actor }));
      for (const command of commands) await context.send({ command });
      attack?.chooseTargets([]); // they were marked for this, and not to be hit
    },
  );
}

/** @param {TableContext} context @param {AttackBar} [attack] */
export function rosterButtons(context, attack) {
  const { table } = context;
  const example = async () => save(await table.api.download(`/v1/rules/${table.info.rules}/roster.csv`));
  const body = () => [
    h(
      "p",
      {},
      "Use a spreadsheet as it is: a header row, then one actor to a row. You can also drop it anywhere on the screen.",
    ),
    h(
      "div.actions",
      {},
      spreadsheetPicker(context, "Choose a file"),
      context.button("button", "Download an example", example),
    ),
    labelled("Or paste its rows here, with the header", h("textarea.paste", { rows: 2 })),
    h(
      "footer",
      {},
      button("button", "Hide, reveal or remove several…", () => changeSeveral(context, attack)),
    ),
  ];
  return [
    context.offer([{ label: "Add", command: { type: "add_actor" }, asks: true }]),
    button("button", "Roster…", () => context.open({ title: "Roster", body })),
  ];
}
