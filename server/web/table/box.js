// A tapped box or bar: why it is marked and, for a GM, the game's overrides.
import { button, h } from "../lib/dom.js";
import { sentence } from "../lib/words.js";
import { story } from "./log.js";

/**
 * @param {import("./context.js").TableContext} context @param {string} actor
 * @param {string} box @param {number} place @param {string} label
 */
export function openBox(context, actor, box, place, label) {
  const { table } = context;
  /** @type {import("../lib/dom.js").Child} */
  let why = h("p.hint", {}, "Looking through the log…");
  /** @param {number} seq */
  const link = (seq) => {
    const { showStep } = context;
    const onclick = () => {
      context.close();
      showStep?.(seq);
    };
    return showStep
      ? button("button.link.seq", seq, onclick, { "aria-label": `View step ${seq}` })
      : h("b.seq", {}, seq);
  };

  /** @param {{ steps: { seq: number, text: string[] }[], more: boolean }} found */
  const tell = ({ steps, more }) => {
    if (!steps.length) return h("p.hint", {}, "Nothing to explain: it is unharmed.");
    const entries = steps.map(({ seq, text }) => h("li.entry", {}, context.isGm && link(seq), story(text)));
    return [more && h("p.hint", {}, "Older steps are left out."), h("ol", {}, entries)];
  };
  table.api
    .get(table.path("/why"), { actor, box })
    .then(tell, (error) => h("p.hint", {}, sentence(error)))
    .then((view) => {
      why = view;
      context.draw();
    });

  /** @type {(() => import("../lib/dom.js").Child) | undefined} A lone override with fields is filled in here. */
  let form;
  const overrides = context.actionsOf(actor, { box, place });
  const body = () => {
    const actions = overrides();
    if (actions.length === 1 && actions[0].asks) form ??= context.formFor(actions[0]);
    const buttons = [
      h("div.menu", {}, context.offer(actions, "button.mark")),
      h("p.hint", {}, "An override sets this box and triggers no rule."),
    ];
    return [form?.() ?? (actions.length > 0 && buttons), h("section.why", {}, h("h3", {}, "Why?"), why)];
  };
  context.open({ title: `${context.nameOf(actor)}: ${label}`, body });
}
