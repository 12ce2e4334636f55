// An actor's harm as a few lines of plain text, which is all that a label on the map can hold.
import { title } from "/web/lib/words.js";
import { isShown, worstFirst } from "/web/table/card.js";
import { partsAsText } from "/web/table/parts.js";

/** @typedef {import("/web/table/types.js").Actor} Actor */

/** @param {import("/web/table/context.js").TableContext} context @param {Actor} actor */
export function caption(context, actor) {
  const lines = [
    actor.visibility === "hidden" ? `${actor.name} (hidden)` : actor.name,
    isShown(context, actor) && partsAsText(context.layout.card, actor),
    worstFirst(context, actor).map(title).join(", "),
    context.table.status !== "live" && "Reconnecting…",
  ];
  return lines.filter(Boolean).join("\n");
}
