// Undo and redo, each with the step that it would take back or bring back.
import { h } from "../lib/dom.js";
import { isStep } from "./log.js";

/**
 * @typedef {"undo" | "redo"} Way
 * @typedef {import("./types.js").Offers} Offers
 */

export class UndoButtons {
  /** Where the last of a run of taps left the table. The next must find it there. */
  #reached = 0;
  /** @type {Partial<Offers> | undefined} The server names no step that the page was sent itself. */
  #newest;
  #context;

  /** @param {import("./context.js").TableContext} context A GM's. */
  constructor(context) {
    this.#context = context;
    const { table } = context;
    // A step may have come while this screen was loading.
    if (!this.#undoing?.undo) this.#ask().then(context.draw, () => {});
    table.on("welcome", () => {
      this.#newest = undefined;
    });
    table.on("commit", (commit, missed) => {
      const { seq, headline, text } = commit;
      if (isStep(commit) && !missed) this.#newest = { seq, undo: headline ?? text[0] ?? `step ${seq}` };
    });
  }

  /** What Undo and Redo would do now, if that is known yet. @returns {Partial<Offers> | undefined} */
  get #undoing() {
    const { table, offers } = this.#context;
    return [this.#newest, offers].find((each) => each?.seq === table.seq);
  }

  /** @returns {Promise<Offers>} */
  async #ask() {
    const { table } = this.#context;
    const offers = await table.api.get(table.path("/offers"));
    if (offers.seq === table.seq) this.#newest = offers;
    return offers;
  }

  /** Ctrl or ⌘ with Z, Shift+Z or Y. A text field keeps its own undo. @param {KeyboardEvent} event */
  onkeydown = (event) => {
    const key = event.key?.toLowerCase();
    const typing = /** @type {Element} */ (event.target).matches(
      "textarea, input:not([type=checkbox], [type=range])",
    );
    const isOurs = (event.ctrlKey || event.metaKey) && !event.altKey && ["z", "y"].includes(key);
    if (!isOurs || typing || this.#context.dialog) return;
    event.preventDefault();
    if (!event.repeat) this.#context.queue(this.#step(key === "y" || event.shiftKey ? "redo" : "undo"));
  };

  /** Those that have something to take back or bring back. */
  ways() {
    return [this.#way("undo", "Undo"), this.#way("redo", "Redo")].filter(({ subject }) => subject);
  }

  view() {
    const context = this.#context;
    const buttons = [this.#way("undo", "Undo"), this.#way("redo", "Redo")].map(({ way, word, subject }) => {
      const label = [h("b", {}, word), " ", h("span.clipped", {}, subject ?? `nothing to ${way}`)];
      const keys = way === "undo" ? "Control+Z" : "Control+Shift+Z";
      const props = {
        off: !subject || Boolean(context.past),
        title: subject,
        "aria-keyshortcuts": keys,
        "data-way": way,
      };
      return context.repeatable("button", label, () => this.#step(way), props);
    });
    return h("div.undo", {}, buttons);
  }

  /** @param {Way} way @param {string} word */
  #way(way, word) {
    const undoing = this.#undoing;
    const subject = undoing ? undoing[way] : "…";
    return { way, word, subject, go: () => this.#step(way)(false) };
  }

  /** It is for the table as it is seen now. @param {Way} way */
  #step(way) {
    const context = this.#context;
    const seen = context.table.seq;
    return async (/** @type {boolean} */ follows) => {
      const expect = follows ? this.#reached : seen;
      const undoing = this.#undoing ?? (await this.#ask());
      const type = undoing.undo_is_redo ? "redo" : way;
      this.#reached = (await context.send({ command: { type }, expect })).seq;
    };
  }
}
