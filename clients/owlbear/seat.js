// The seat that the background page and the popover share. Its token stays in this server's own storage,
// which Owlbear cannot read.
import OBR from "@owlbear-rodeo/sdk";
import { Table } from "/client/scarlog.js";
import { recall, remember } from "/web/lib/keyring.js";
import { rulesOf } from "/web/table/rules.js";

/** One for each room and person, so that a guest's window on the GM's laptop is not the GM. */
const key = () => `owlbear.seat.${OBR.room.id}.${OBR.player.id}`;

/**
 * Sit at the table now, and again whenever either page signs in or out.
 * @param {object} on
 * @param {(table: Table, rules: import("/web/table/types.js").Rules) => void} on.seated
 *   It has been welcomed, and keeps on until the next call of either.
 * @param {(why: "signed out" | "connecting") => void} on.unseated
 * @returns {(token: string | null) => void} Signs in, or out.
 */
export function followSeat({ seated, unseated }) {
  /** @type {string | null | undefined} */
  let token;
  /** @type {Table | undefined} */
  let table;

  const sit = () => {
    if (recall(key()) === token) return;
    token = recall(key());
    table?.close();
    unseated(token ? "connecting" : "signed out");
    if (!token) return;
    const mine = new Table(location.origin, token);
    const stop = mine.on("welcome", async () => {
      stop();
      const rules = await rulesOf(mine);
      if (!mine.error) seated(mine, rules);
    });
    mine.on("status", (status) => status === "unauthorized" && keep(null));
    table = mine;
  };
  /** @param {string | null} token */
  const keep = (token) => {
    if (!remember(key(), token))
      throw new Error(
        "This browser gives extensions no storage. Allow third-party cookies for Owlbear Rodeo.",
      );
    sit();
  };

  addEventListener("storage", sit);
  sit();
  return keep;
}
