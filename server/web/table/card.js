// One actor at a glance, and the menu behind its name.
import { h } from "../lib/dom.js";
import { signed, title } from "../lib/words.js";
import { openBox } from "./box.js";
import { drawParts } from "./parts.js";

/**
 * @typedef {import("./context.js").TableContext} TableContext
 * @typedef {import("./attack.js").AttackBar} AttackBar
 * @typedef {import("./types.js").Actor} Actor
 */

/** @type {import("../lib/form.js").Option[]} */
export const VISIBILITIES = [
  ["open", "Open: everything"],
  ["masked", "Masked: name and conditions"],
  ["hidden", "Hidden: nothing"],
];

/** Whether the seat has all of its view. @param {TableContext} context @param {Actor} actor */
export function isShown(context, actor) {
  return context.isGm || actor.visibility === "open";
}

/** An actor's harm. @param {TableContext} context @param {Actor} actor @param {import("./parts.js").Tapped} [tapped] */
export function gauge(context, actor, tapped) {
  return isShown(context, actor) && drawParts(context.layout.card, actor, tapped);
}

/** Those worth a line of their own, worst first. @param {TableContext} context @param {Actor} actor */
export function worstFirst({ layout, rules }, { conditions }) {
  const gone = layout.gone.find((name) => conditions.includes(name));
  const outranked = conditions.flatMap((name) =>
    Object.hasOwn(layout.outranks, name) ? layout.outranks[name] : [],
  );
  const order = Object.keys(rules.effects);
  return gone
    ? [gone]
    : conditions
        .filter((name) => !outranked.includes(name))
        .sort((a, b) => order.indexOf(b) - order.indexOf(a));
}

/** @param {TableContext} context @param {Actor} actor @param {boolean} [explained] With each one's effect. */
export function conditions(context, actor, explained = true) {
  const items = worstFirst(context, actor).map((name) => {
    const { effects } = context.rules;
    const {
      rounds,
      times,
      modifiers = {},
    } = actor.imposed?.find((/** @type {any} */ each) => each.name === name) ?? {};
    const numbers = Object.entries(modifiers).map(([key, amount]) => `${title(key)} ${signed(amount)}`);
    const effect = [Object.hasOwn(effects, name) && effects[name], numbers.join(", ")]
      .filter(Boolean)
      .join(" ");
    return h(
      "li",
      { key: name, title: explained ? undefined : effect },
      h("b", {}, title(name)),
      times && ` ×${times}`,
      rounds && ` (${rounds} ${rounds > 1 ? "rounds" : "round"})`,
      explained && effect && `: ${effect}`,
    );
  });
  return items.length > 0 && h(explained ? "ul.conditions" : "ul.conditions.brief", {}, items);
}

/**
 * @param {TableContext} context @param {Actor} actor
 * @param {{ attack?: AttackBar, brief?: boolean }} [options]
 */
export function card(context, actor, { attack, brief = false } = {}) {
  const { id, name } = actor;
  const { scene, prompts } = context.state;
  const mine = context.plays(id) && !context.past;
  const tapped = mine ? openBox.bind(null, context, id) : undefined;
  const actions = mine && Object.hasOwn(context.offers.actors, id) ? context.offers.actors[id] : [];
  const offered = context.offer(actions, context.isGm ? "button.small" : "button");
  const tags = [
    scene.turn === id && "turn",
    Object.values(prompts).some((prompt) => prompt.actor === id) && "waiting",
    ...context.layout.tags.filter((tag) => actor[tag]),
    context.isGm && actor.visibility !== (actor.kind === "hero" ? "open" : "masked") && actor.visibility,
  ];
  const onclick = () => openMenu(context, id);
  return h(
    "article.card",
    {
      key: id,
      "aria-label": name,
      "data-kind": actor.kind,
      "data-foe": context.layout.foes?.includes(actor.kind) ?? actor.kind !== "hero",
      "data-turn": scene.turn === id,
      "data-gone": context.isGone(actor),
      "data-hidden": actor.visibility === "hidden",
      "data-target": Boolean(attack?.targets.includes(id)),
    },
    h(
      "header",
      {},
      h(
        "h3",
        {},
        mine && context.isGm
          ? h("button.name", { type: "button", "aria-haspopup": "dialog", onclick }, name)
          : name,
      ),
      tags.map((tag) => tag && h("span.tag", { key: tag, "data-tag": tag }, title(tag))),
    ),
    gauge(context, actor, tapped),
    conditions(context, actor, !brief),
    offered.length > 0 && h("div.actions", {}, offered),
    !context.past && attack?.pickers(actor),
  );
}

/** @param {TableContext} context @param {string} id */
function openMenu(context, id) {
  const actions = context.actionsOf(id);
  const body = () => {
    const actor = context.state.actors[id];
    if (!actor) return h("p", {}, "No longer at the table.");
    const visibilities = VISIBILITIES.map(([visibility, label]) => {
      const show = () => context.send({ command: { type: "set_actor", actor: id, visibility } });
      return context.button("button", label, show, { "aria-pressed": actor.visibility === visibility });
    });
    return [
      gauge(context, actor),
      conditions(context, actor),
      [...new Set(actions().map(({ group }) => group))].map((group) => {
        const own = actions().filter((action) => action.group === group);
        if (!group) return h("div.menu", {}, context.offer(own));
        return h(
          "fieldset",
          {},
          h("legend", {}, group),
          h("div.actions", {}, context.offer(own, "button.small")),
        );
      }),
      h("fieldset", {}, h("legend", {}, "What players see"), h("div.menu", {}, visibilities)),
      h(
        "footer",
        {},
        context.offer(
          [{ label: "Remove from the table", command: { type: "remove_actor", actor: id } }],
          "button.quiet",
        ),
        context.layout.edits &&
          context.offer([{ label: "Edit sheet", command: { type: "set_actor", actor: id }, asks: true }]),
      ),
    ];
  };
  context.open({ title: context.nameOf(id), body });
}
