// Bringing actors to the table, by a form or from a spreadsheet, and taking them away.
import { randomId } from "/client/scarlog.js";
import { h } from "../lib/dom.js";
import { filePicker, save } from "../lib/files.js";
import { askFor, select, several } from "../lib/form.js";
import { count } from "../lib/words.js";
import { VISIBILITIES } from "../table/card.js";

/** @typedef {import("../table/context.js").TableContext} TableContext */

/** @param {TableContext} context @param {File} file */
export function addRoster(context, file) {
  const { table } = context;
  return context.attempt(async () => {
    const { actors = [], unused_columns: unused } = await table.api.upload(table.path("/roster"), file, {
      id: randomId(),
    });
    if (!unused.length) return context.close();
    context.open({
      title: `Added ${count(actors.length, "actor")}`,
      body: () => h("p", {}, `These columns were not used: ${unused.join(", ")}.`),
    });
  });
}

/** Reveal an ambush, or sweep away the fallen. Each actor is one step. @param {TableContext} context @param {string[]} actors */
function changeSeveral(context, actors) {
  const fields = () => [
    several("actors", "Who", { options: context.actorOptions() }),
    select("visibility", "What to do", { options: [...VISIBILITIES, [undefined, "Remove from the table"]] }),
  ];
  askFor(
    context,
    { title: "Hide, reveal or remove", verb: "Do it", base: { actors, visibility: "masked" }, fields },
    async ({ actors, visibility }) => {
      for (const actor of actors) {
        if (actor in context.state.actors)
          await context.send({
            command: { type: visibility ? "set_actor" : "remove_actor", actor, visibility },
          });
      }
    },
  );
}

/** @param {TableContext} context @param {() => string[]} chosen The actors that the GM has marked as targets. */
export function rosterButtons(context, chosen) {
  const { table } = context;
  const example = async () => save(await table.api.download(`/v1/rules/${table.info.rules}/roster.csv`));
  const body = () => [
    h(
      "p",
      {},
      "A roster is a spreadsheet saved as CSV: a header row, then one actor to a row. You can also drop the file anywhere on the screen.",
    ),
    h(
      "div.actions",
      {},
      filePicker("Choose a file", ".csv,text/csv", (file) => addRoster(context, file)),
      context.button("button", "Download an example", example),
    ),
    h(
      "footer",
      {},
      h(
        "button",
        { type: "button", onclick: () => changeSeveral(context, chosen()) },
        "Hide, reveal or remove several…",
      ),
    ),
  ];
  return [
    context.offer([{ label: "Add", command: { type: "add_actor" }, asks: true }]),
    h("button", { type: "button", onclick: () => context.open({ title: "Roster", body }) }, "Roster…"),
  ];
}
