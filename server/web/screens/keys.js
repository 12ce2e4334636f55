// Single keys on the GM's screen. None of them changes the table, so stray typing does no harm.
import { h } from "../lib/dom.js";
import { EXAMPLES, keyList } from "./command-line.js";

/** @param {import("../table/context.js").TableContext} context @param {Record<string, [string, () => unknown]>} keys */
export function listenForKeys(context, keys) {
  const body = () => [
    keyList([
      ...Object.entries(all).map(([key, [what]]) => [key.toUpperCase(), what]),
      ["Ctrl+Z", "Undo, and with Shift, redo"],
      ["Esc", "Close a dialog, or leave a field"],
    ]),
    h("h3", {}, "On the command line"),
    keyList(EXAMPLES),
  ];
  /** @type {typeof keys} */
  const all = { ...keys, "?": ["Show these keys", () => context.open({ title: "Keys", body })] };
  addEventListener("keydown", (event) => {
    const [target, key] = [/** @type {HTMLElement} */ (event.target), event.key?.toLowerCase()];
    if (context.dialog || event.ctrlKey || event.metaKey || event.altKey) return;
    const isText = target.matches("textarea, input:not([type=checkbox], [type=range], [type=number])");
    if (isText && key === "escape") /** @type {HTMLElement} */ (document.querySelector(".board")).focus();
    // A list takes letters, to choose an option by.
    if (isText || (target.matches("select") && /\w/.test(key)) || !Object.hasOwn(all, key)) return;
    event.preventDefault();
    all[key][1]();
  });
}
