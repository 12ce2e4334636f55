import { h } from "../lib/dom.js";
import { sentence } from "../lib/words.js";
import { story } from "./log.js";

/**
 * Ask why a box is marked. Returns a view of the answer.
 * @param {import("./desk.js").Desk} desk @param {string} actor @param {string} box
 */
export function why(desk, actor, box) {
  /** @type {import("../lib/dom.js").Child} */
  let answer = h("p.hint", {}, "Looking through the log…");
  /** @param {{ steps: { seq: number, text: string[] }[], more: boolean }} found */
  const tell = ({ steps, more }) => {
    if (!steps.length) return h("p.hint", {}, "Nothing to explain: it is unharmed.");
    const entries = steps.map(({ seq, text }) =>
      h("li.entry", {}, desk.isGm && h("b.seq", {}, seq), story(text)),
    );
    return [more && h("p.hint", {}, "Older steps are left out."), h("ol", {}, entries)];
  };
  desk.table.api
    .get(desk.table.path("/why"), { actor, box })
    .then(tell, (error) => h("p.hint", {}, sentence(error)))
    .then((view) => {
      answer = view;
      desk.draw();
    });
  return () => h("section.why", {}, h("h3", {}, "Why?"), answer);
}
