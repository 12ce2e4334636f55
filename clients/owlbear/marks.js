// The label under each tied token. Labels are local items, which Owlbear sends to nobody, so each person's map
// shows what their own seat sees.
import OBR, { buildLabel, isLabel } from "@owlbear-rodeo/sdk";
import { caption } from "./captions.js";
import { tiedTokens } from "./ties.js";

/** @typedef {import("@owlbear-rodeo/sdk").Label} Label */

/** In a label's metadata: all that it was drawn from, so that only those that differ are drawn again. */
const DRAWN = "scarlog/drawn";
const COLOURS = { well: "#12353b", harmed: "#7a1f13", stale: "#555555" };

/** @param {import("/web/table/context.js").TableContext | undefined} context With none, the map is cleared. */
export async function drawMarks(context) {
  const [tokens, local] = await Promise.all([OBR.scene.items.getItems(), OBR.scene.local.getItems()]);
  const old = new Map(
    local
      .filter(isLabel)
      .filter(({ metadata }) => DRAWN in metadata)
      .map((label) => [label.id, label]),
  );
  const labels = await Promise.all(
    context
      ? tiedTokens(context, tokens).map(({ token, actor }) => labelFor(context, token, actor, old))
      : [],
  );
  const wanted = new Map(labels.map((label) => [label.id, label]));
  const gone = [...old.keys()].filter((id) => !wanted.has(id));
  const added = labels.filter(({ id }) => !old.has(id));

  if (gone.length) await OBR.scene.local.deleteItems(gone);
  if (added.length) await OBR.scene.local.addItems(added);
  await OBR.scene.local.updateItems([...old.values()], (drafts) => {
    for (const draft of drafts) {
      const { text, style, position, visible, metadata } = wanted.get(draft.id) ?? draft;
      Object.assign(draft, { text, style, position, visible, metadata });
    }
  });
}

/**
 * @param {import("/web/table/context.js").TableContext} context @param {import("@owlbear-rodeo/sdk").Item} token
 * @param {import("/web/table/types.js").Actor} actor @param {Map<string, Label>} old
 */
async function labelFor(context, token, actor, old) {
  const id = `scarlog-${token.id}`;
  const text = caption(context, actor);
  const mood = context.table.status !== "live" ? "stale" : actor.conditions.length ? "harmed" : "well";
  const drawn = JSON.stringify([text, mood, token.lastModified, token.position, token.visible]);
  const last = old.get(id);
  if (last?.metadata[DRAWN] === drawn) return last;

  const { center, max } = await OBR.scene.items.getItemBounds([token.id]);
  return buildLabel()
    .id(id)
    .name("Scarlog")
    .metadata({ [DRAWN]: drawn })
    .plainText(text)
    .fontSize(14)
    .lineHeight(1.2)
    .padding(4)
    .backgroundColor(COLOURS[mood])
    .pointerDirection("UP")
    .position({ x: center.x, y: max.y })
    .attachedTo(token.id)
    .disableAttachmentBehavior(["ROTATION", "SCALE", "COPY"])
    .visible(token.visible)
    .layer("TEXT") // which the fog covers
    .locked(true)
    .disableHit(true)
    .build();
}
