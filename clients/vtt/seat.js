// One person's seat in one of a VTT's rooms. Its token stays in this server's own storage, which the VTT
// cannot read, and all of our frames there share it.
import { Table } from "/client/scarlog.js";
import { recall, remember } from "/web/lib/keyring.js";
import { rulesOf } from "/web/table/rules.js";

/**
 * @typedef {object} Follower
 * @property {(table: Table, rules: import("/web/table/types.js").Rules) => void} seated
 *   The table has been welcomed, and keeps on until the next call of either.
 * @property {(why: "signed out" | "connecting") => void} unseated
 */

export class Seat {
  #vtt;
  #key;
  /** @type {string | null | undefined} */
  #token;
  /** @type {Table | undefined} */
  #table;
  /** @type {Follower[]} */
  #followers = [];

  /**
   * @param {string} vtt The name that its ties are kept under.
   * @param {string} place The room and the person, so that a guest's window on the GM's laptop is not the GM.
   */
  constructor(vtt, place) {
    this.#vtt = vtt;
    this.#key = `${vtt}.seat.${place}`;
    addEventListener("storage", () => this.#sit());
    queueMicrotask(() => this.#sit()); // once its maker has added the followers
  }

  /** @param {Follower} follower */
  follow(follower) {
    this.#followers.push(follower);
  }

  /** The seat that was signed out of here. @returns {{ token: string, name: string } | null} */
  get left() {
    return recall(`${this.#key}.left`);
  }

  /** @param {string} token */
  signIn(token) {
    this.forgetLeft();
    this.#keep(token);
  }

  /** The token is put aside: a player who came by the invitation has no other way back to their hero. */
  signOut() {
    remember(`${this.#key}.left`, { token: this.#token, name: this.#table?.seat.name });
    this.#keep(null);
  }

  forgetLeft() {
    remember(`${this.#key}.left`, null);
  }

  /** @param {string | null} token */
  #keep(token) {
    if (!remember(this.#key, token))
      throw new Error("This browser gives Scarlog no storage here. Allow third-party cookies for this site.");
    this.#sit();
  }

  #sit() {
    /** @type {string | null} */
    const token = recall(this.#key);
    if (token === this.#token) return;
    this.#token = token;
    this.#table?.close();
    for (const each of this.#followers) each.unseated(token ? "connecting" : "signed out");
    if (!token) return;
    const table = new Table(location.origin, token, { vtt: this.#vtt, offers: true });
    const stop = table.on("welcome", async () => {
      stop();
      const rules = await rulesOf(table);
      if (!table.error) for (const each of this.#followers) each.seated(table, rules);
    });
    table.on("status", (status) => status === "unauthorized" && this.#keep(null));
    this.#table = table;
  }
}
