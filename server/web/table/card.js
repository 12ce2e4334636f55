// One actor at a glance, and the menu behind its name.
import { button, h } from "../lib/dom.js";
import { fieldset } from "../lib/form.js";
import { signed, title } from "../lib/words.js";
import { openBox } from "./box.js";
import { saveToLibrary } from "./library.js";
import { drawParts, glance } from "./parts.js";

/**
 * @typedef {import("./context.js").TableContext} TableContext
 * @typedef {import("./attack.js").AttackBar} AttackBar
 * @typedef {import("./types.js").Actor} Actor
 * @typedef {import("../lib/dom.js").Child} Child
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
    const effects = { ...context.rules.effects, ...context.layout.effects_by_kind[actor.kind] };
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
  const mine = context.plays(actor.id) && !context.past;
  const actions = mine ? context.offersOf(actor.id) : [];
  const more = [brief, actions.length > 0 && `${context.busy} ${JSON.stringify(actions)}`];
  return framed("article.card", context, actor, attack, more, (heading, tags) => [
    h("header", {}, heading, tags),
    gauge(context, actor, mine ? openBox.bind(null, context, actor.id) : undefined),
    conditions(context, actor, !brief),
    actions.length > 0 &&
      h("div.actions", {}, context.offer(actions, context.isGm ? "button.small" : "button")),
  ]);
}

/** A card in one line. @param {TableContext} context @param {Actor} actor @param {AttackBar} [attack] */
export function row(context, actor, attack) {
  return framed("article.line", context, actor, attack, [], (heading, tags) => [
    h("header", {}, heading, h("div", {}, tags, conditions(context, actor, false))),
    isShown(context, actor) && glance(context.layout.card, actor),
  ]);
}

/**
 * What a card and a row share. Neither is made again unless something that it shows has changed.
 * @param {string} tag @param {TableContext} context @param {Actor} actor @param {AttackBar | undefined} attack
 * @param {unknown[]} more Whatever else the content is made from.
 * @param {(heading: Child, tags: Child) => Child} content
 */
function framed(tag, context, actor, attack, more, content) {
  const { id, name } = actor;
  const { past, isGm, layout } = context;
  const turn = context.state.scene.turn === id;
  const waiting = context.isWaitedFor(id);
  const aimedAt = Boolean(attack?.isTarget(id));
  const from = [
    actor,
    !past,
    context.plays(id),
    turn,
    waiting,
    aimedAt,
    attack && attack.attacker?.id === id,
    ...more,
  ];
  return context.memo(`${tag} ${id}`, from, () => {
    const reveal = (/** @type {Element} */ tag) =>
      isGm && tag.closest("article")?.scrollIntoView({ block: "nearest" });
    const tags = [
      turn && "turn",
      waiting && "waiting",
      ...layout.tags.filter((tag) => actor[tag]),
      isGm && actor.visibility !== (actor.kind === "hero" ? "open" : "masked") && actor.visibility,
    ].map(
      (tag) =>
        tag && h("span.tag", { key: tag, "data-tag": tag, mounted: tag === "turn" && reveal }, title(tag)),
    );
    const menu = button("button.name", h("span", {}, name), () => openMenu(context, id), {
      "aria-haspopup": "dialog",
    });
    const props = {
      key: id,
      "aria-label": name,
      "data-actor": id,
      "data-kind": actor.kind,
      "data-foe": layout.foes?.includes(actor.kind) ?? actor.kind !== "hero",
      "data-turn": turn,
      "data-down": context.isDown(actor),
      "data-gone": context.isGone(actor),
      "data-hidden": actor.visibility === "hidden",
      "data-target": aimedAt,
    };
    return h(
      tag,
      props,
      content(h("h3", { title: name }, isGm && !past ? menu : name), tags),
      !past && attack?.pickers(actor),
    );
  });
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
        return fieldset(group, h("div.actions", {}, context.offer(own, "button.small")));
      }),
      fieldset("What players see", h("div.menu", {}, visibilities)),
      h(
        "footer.actions",
        {},
        context.offer(
          [{ label: "Remove from the table", command: { type: "remove_actor", actor: id } }],
          "button.quiet",
        ),
        context.button("button", "Save to the library", () => saveToLibrary(context, [id])),
        context.layout.edits &&
          context.offer([{ label: "Edit sheet", command: { type: "set_actor", actor: id }, asks: true }]),
      ),
    ];
  };
  context.open({ title: context.nameOf(id), body });
}
