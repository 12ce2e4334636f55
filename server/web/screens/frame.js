// What the screens have in common.
import { button, h } from "../lib/dom.js";
import { themeButton } from "../lib/theme.js";

/**
 * @typedef {import("../table/context.js").TableContext} TableContext
 * @typedef {import("../lib/dom.js").Child} Child
 */

/** With more actors than this, cards are drawn smaller. */
export const CROWD = 8;

/** @param {string} name @param {Child[]} content */
export function masthead(name, ...content) {
  const emblem = h("img", { src: "/web/emblem.svg", alt: "", width: 36, height: 36 });
  return h("header.masthead", {}, emblem, h("h1.clipped", {}, name), content, themeButton());
}

/** One of a `ul.list`. @param {string} key @param {Child} heading @param {Child} hint @param {Child[]} buttons */
export function listItem(key, heading, hint, ...buttons) {
  return h("li", { key }, h("div", {}, heading, h("p.hint", {}, hint)), buttons);
}

/** "Scene 2 · Round 1 · Chen's turn". @param {TableContext} context */
export function whereWeAre(context) {
  const { number, round, turn } = context.state.scene;
  const mood = !context.past && context.offers.mood;
  const parts = [
    number && `Scene ${number}${mood ? `, ${mood}` : ""}`,
    round && `Round ${round}`,
    turn && `${context.nameOf(turn)}’s turn`,
  ];
  return parts.filter(Boolean).join(" · ");
}

const MOST_PLACES = 60;

/**
 * The initiative order, from whoever's turn it is.
 * @param {TableContext} context @param {(id: string) => void} [tapped]
 */
export function upNext(context, tapped) {
  /** @type {{ order?: string[], turn?: string, initiative?: Record<string, number> }} */
  const { order = [], turn = "", initiative = {} } = context.state.scene;
  const from = Math.max(order.indexOf(turn), 0);
  const places = [...order.slice(from), ...order.slice(0, from)].slice(0, MOST_PLACES).map((id) => {
    const [actor, total] = [context.state.actors[id], Object.hasOwn(initiative, id) && initiative[id]];
    return context.memo(`place ${id}`, [actor, id === turn, total], () => {
      const label = [context.nameOf(id), total !== false && [" ", h("small", {}, total)]];
      // Tab passes them by, or a long order would stand between the buttons and the cards.
      const props = { tabindex: -1, title: "Show its card" };
      return h(
        "li",
        { key: id, "aria-current": id === turn, "data-down": actor && context.isDown(actor) },
        tapped ? button("button", label, () => tapped(id), props) : label,
      );
    });
  });
  // A new element for each turn, so that it is scrolled back to its start.
  return places.length > 0 && h("ol.order", { key: turn, "aria-label": "Initiative", tabindex: 0 }, places);
}

/** @param {import("../table/types.js").Actor[]} actors */
export function sides(actors) {
  return {
    heroes: actors.filter(({ kind }) => kind === "hero"),
    others: actors.filter(({ kind }) => kind !== "hero"),
  };
}
