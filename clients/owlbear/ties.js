// Which token is which actor. Everyone in a room can read a token's metadata, so a tie is there only while
// players can see its actor. Until then, and afterwards, the GM's browser keeps it.
import OBR from "@owlbear-rodeo/sdk";
import { recall, remember } from "/web/lib/keyring.js";

/**
 * @typedef {import("@owlbear-rodeo/sdk").Item} Item
 * @typedef {import("/web/table/context.js").TableContext} TableContext
 */

/** The name of a tie in a token's metadata. @param {TableContext} context */
export const tieKey = (context) => `scarlog/${context.table.info.id}`;

/** @param {TableContext} context */
const secretKey = (context) => `owlbear.ties.${context.table.info.id}`;

/** Actors' ids, by token. @param {TableContext} context @returns {Map<string, string>} */
const secretTies = (context) => new Map(context.isGm ? recall(secretKey(context)) : []);

/** @param {TableContext} context @param {Item} token @param {Map<string, string>} secret */
function tieOf(context, token, secret) {
  const shared = token.metadata[tieKey(context)]; // which anyone may have written
  return typeof shared === "string" ? shared : secret.get(token.id);
}

/** Those of these tokens whose actors this seat can see. @param {TableContext} context @param {Item[]} tokens */
export function tiedTokens(context, tokens) {
  const secret = secretTies(context);
  return tokens.flatMap((token) => {
    /** @type {import("/web/table/types.js").Actor | undefined} */
    const actor = context.state.actors[tieOf(context, token, secret) ?? ""];
    return actor && (token.visible || context.isGm) ? [{ token, actor }] : [];
  });
}

/**
 * Put each tie of the open scene where it now belongs. This is the only code that writes shared data.
 * @param {TableContext} context A GM's.
 * @param {Record<string, string | null>} [changes] New ties, by token. Null unties.
 */
export function fileTies(context, changes = {}) {
  // The popover and the background page take turns.
  return navigator.locks.request(secretKey(context), async () => {
    const tokens = await OBR.scene.items.getItems();
    // An old state may show an actor that has since been hidden.
    if (!context.live)
      throw new Error("Not connected, so no tie was changed. Try again when the table is back.");
    const secret = secretTies(context);
    /** @type {Map<string, string>} */
    const shared = new Map();
    /** @type {string[]} */
    const spent = [];
    for (const token of tokens) {
      const id = Object.hasOwn(changes, token.id) ? changes[token.id] : tieOf(context, token, secret);
      const seen = id && ["open", "masked"].includes(context.state.actors[id]?.visibility);
      if (seen) shared.set(token.id, id);
      // A removed actor's tie is kept too, since an undo may bring the actor back.
      if (id && !seen) secret.set(token.id, id);
      else spent.push(token.id);
    }

    // A tie reaches its new place before it leaves the old one, so that a failed write loses none.
    remember(secretKey(context), [...secret]);
    await OBR.scene.items.updateItems(tokens, (drafts) => {
      for (const { id, metadata } of drafts) {
        if (shared.has(id)) metadata[tieKey(context)] = shared.get(id);
        else delete metadata[tieKey(context)];
      }
    });
    for (const id of spent) secret.delete(id);
    remember(secretKey(context), [...secret]);
  });
}
