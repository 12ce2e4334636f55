// A prompt's question, as the game words it.
import { h } from "../lib/dom.js";
import { Form } from "../lib/form.js";
import { count, minus, title } from "../lib/words.js";
import { CommandForm } from "./command-form.js";
import { bar } from "./parts.js";

/**
 * @typedef {import("../lib/form.js").Field} Field
 * @typedef {import("./context.js").TableContext} TableContext
 * @typedef {import("./types.js").Question} Question
 * @typedef {{ h: typeof h, bar: typeof bar, title: typeof title, minus: typeof minus, context: TableContext,
 *   prompt: any, actor: import("./types.js").Actor, data: any }} WidgetKit
 */

const MOST_FACES = 20; // a larger die is typed in

/** The prompts that this seat may answer, oldest first. @param {TableContext} context @returns {any[]} */
export function openPrompts(context) {
  const mine = Object.values(context.state.prompts).filter(({ actor }) => context.plays(actor));
  return mine.sort((a, b) => a.step - b.step);
}

/** A new prompt comes up under a moving thumb. @param {TableContext} context @param {() => void} [announce] */
export function holdTapsAtPrompts(context, announce) {
  /** @type {string | undefined} */
  let announced;
  context.table.on("change", () => {
    const id = openPrompts(context)[0]?.id;
    if (id && id !== announced && !context.isGm) {
      context.holdTaps();
      announce?.();
    }
    announced = id;
  });
}

/**
 * Each actor's oldest prompt, ready to answer.
 * @param {TableContext} context @param {number} [most] A phone has room for one.
 */
export function promptsView(context, most = Infinity) {
  const all = context.past ? [] : openPrompts(context);
  const oldest = all.filter((prompt) => all.find(({ actor }) => actor === prompt.actor) === prompt);
  // One actor's roll is seen through before the next one's begins.
  const last = context.keep("last prompt", () => ({ actor: "", step: 0 }));
  const begun = most === 1 && oldest.find(({ actor, step }) => actor === last.actor && step === last.step);
  const next = begun ? [begun] : oldest.slice(0, most);
  Object.assign(last, { actor: next[0]?.actor, step: next[0]?.step });
  if (!next.length) return null;
  return h(
    "section.prompts",
    { "aria-label": "Prompts" },
    context.isGm &&
      h(
        "header",
        {},
        h("h2", {}, `Waiting for ${count(all.length, "answer")}`),
        context.offer([{ label: "Settle all", command: { type: "settle" } }], "button.small"),
      ),
    // Known by its actor, so that the focus stays put when one prompt leads to the next.
    next.map((prompt) =>
      h(
        "div.prompt",
        { key: prompt.actor, role: "group", "aria-label": `${context.nameOf(prompt.actor)}'s prompt` },
        Object.hasOwn(context.offers.prompts, prompt.actor) &&
          questionView(context, context.offers.prompts[prompt.actor], prompt),
      ),
    ),
    all.length > next.length && h("p.hint", {}, `${all.length - next.length} more to come.`),
  );
}

/** @param {TableContext} context @param {Question} question @param {any} prompt */
function questionView(context, question, prompt) {
  const { face, text = [], widget, data } = question;
  const stakes = h(
    "div.stakes",
    {},
    face && h("span.face", { "aria-hidden": true }, face),
    h("h3", {}, question.title),
    text.length > 0 &&
      h(
        "p",
        {},
        text.map((each) => (typeof each === "string" ? each : h("b", {}, each.bold))),
      ),
  );
  // The last prompt's question stays, unusable, for the moment until the next one's comes.
  const off = question.prompt !== prompt.id;
  if (!widget) return [stakes, answers(context, question, off)];
  const actor = context.state.actors[prompt.actor];
  return [
    stakes,
    !off && context.rules.widgets?.[widget]({ h, bar, title, minus, context, prompt, actor, data }),
  ];
}

/** A single small die is tapped instead. @param {Field} field */
const isTyped = ({ kind, count = 1, max = 0 }) => kind !== "dice" || count > 1 || max > MOST_FACES;

/** @param {TableContext} context @param {Question} question @param {boolean} off */
function answers(context, { prompt, answers = [], fields = [], rolls = false }, off) {
  const usual = answers.at(-1);
  if (!usual) return null;
  const choices = fields
    .filter(({ kind, shown }) => kind !== "dice" && shown !== false)
    .map(({ path }) => path[1]);
  /** @type {Form & { fields?: Field[] }} */
  const form = context.keep(JSON.stringify([prompt, fields]), () => {
    if (!choices.length)
      return new Form({ command: usual.command }, () => fields.filter(isTyped), context.draw);
    // Which dice are rolled may depend on the choice.
    const wanted = (/** @type {Field} */ field) =>
      field.kind === "dice" ? rolls && isTyped(field) : choices.includes(field.path[1]);
    return new CommandForm(context, usual.command, { wanted });
  });
  const die = rolls && (form.fields ?? fields).find((field) => !isTyped(field));
  /** @param {number} [face] */
  const send = (face) =>
    context
      .send({ ...form.value, ...(die && face && { dice: { [die.path[1]]: { [die.path[2]]: face } } }) })
      .catch(form.blame);
  const faces =
    die &&
    h(
      "div.faces",
      { role: "group", "aria-label": `The number on your d${die.max}` },
      Array.from({ length: die.max ?? 0 }, (_, index) =>
        context.button("button", index + 1, () => send(index + 1), { off }),
      ),
    );
  const rest = answers.slice(0, -1);
  return [
    form.view(),
    die && context.isGm && h("details", {}, h("summary", {}, "Real die"), faces),
    die &&
      !context.isGm && [h("p.hint", {}, `Tap the number on your d${die.max}, or let the table roll.`), faces],
    context.offer(
      rest.filter(({ asks }) => asks),
      "button.link",
    ),
    h(
      "div.answers",
      {},
      context.offer(rest.filter(({ asks }) => !asks)),
      context.button("button.primary", usual.label, () => send(), { off }),
    ),
  ];
}
