// Undo and redo, each with the step that it would take back or bring back.
import { h } from "../lib/dom.js";

/** @typedef {"undo" | "redo"} Way */

export class UndoButtons {
  #context;

  /** @param {import("./context.js").TableContext} context A GM's. */
  constructor(context) {
    this.#context = context;
  }

  /** Ctrl or ⌘ with Z, Shift+Z or Y. A text field keeps its own undo. @param {KeyboardEvent} event */
  onkeydown = (event) => {
    const key = event.key?.toLowerCase();
    const typing = /** @type {Element} */ (event.target).matches(
      "textarea, input:not([type=checkbox], [type=range])",
    );
    if (
      !(event.ctrlKey || event.metaKey) ||
      event.altKey ||
      !["z", "y"].includes(key) ||
      typing ||
      this.#context.dialog
    )
      return;
    event.preventDefault();
    if (!event.repeat) this.#context.attempt(() => this.#go(key === "y" || event.shiftKey ? "redo" : "undo"));
  };

  view() {
    return h(
      "div.undo",
      {},
      this.#button("undo", "Undo", "Control+Z"),
      this.#button("redo", "Redo", "Control+Shift+Z"),
    );
  }

  /** @param {Way} way @param {string} word @param {string} keys */
  #button(way, word, keys) {
    const { offers, table } = this.#context;
    const subject = offers.seq === table.seq ? (offers[way] ?? null) : "…";
    const label = [h("b", {}, word), " ", h("span", {}, subject ?? `nothing to ${way}`)];
    const props = { off: subject === null, title: subject, "aria-keyshortcuts": keys, "data-way": way };
    return this.#context.button("button", label, () => this.#go(way), props);
  }

  /** @param {Way} way */
  #go(way) {
    return this.#context.send({ command: { type: way }, expect: this.#context.table.seq });
  }
}
