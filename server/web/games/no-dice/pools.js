// The two pools, as bars that go on below zero.
import { h } from "../../lib/dom.js";
import { Form, formView, grouped, named, number, select } from "../../lib/form.js";
import { minus, title } from "../../lib/words.js";
import { why } from "../../table/why.js";

/** @typedef {import("../index.js").Actor} Actor */

/** @type {Record<string, { stats: string[], total: string, label: string, harm: string }>} */
export const POOLS = {
  physical: {
    stats: ["strength", "agility", "fitness"],
    total: "hit_points",
    label: "Hit Points",
    harm: "Damage",
  },
  mental: {
    stats: ["smarts", "intuition", "will"],
    total: "spirit_points",
    label: "Spirit Points",
    harm: "Pain",
  },
};
export const STATS = Object.values(POOLS).flatMap(({ stats }) => stats);

/** @param {Actor} actor @param {(stat: string) => void} [tapped] */
export function pools(actor, tapped) {
  const drawn = Object.values(POOLS).map(({ stats, total, label }) =>
    h(
      "div.pool",
      { role: "group", "aria-label": label },
      h("p", {}, `${label} `, h("b", {}, minus(actor[total]))),
      stats.filter((stat) => actor.sheet[stat]).map((stat) => statBar(actor, stat, tapped)),
    ),
  );
  const load =
    actor.encumbrance !== null && `${actor.sheet.carried ?? 0} of ${Number(actor.encumbrance.toFixed(1))}`;
  return [
    h("div.pools", {}, drawn),
    h(
      "p.figures",
      {},
      h("span", {}, "Action Points ", h("b", {}, actor.action_points)),
      h("span", {}, "Mental ", h("b", {}, actor.mental_action_points)),
      load && h("span", {}, "Carries ", h("b", {}, load)),
      Object.entries(actor.injuries).map(([stat, injury]) =>
        h("span.loss", {}, `${title(stat)}: ${injury} injury`),
      ),
    ),
  ];
}

/** @param {Actor} actor @param {string} stat @param {(stat: string) => void} [tapped] */
function statBar(actor, stat, tapped) {
  const [value, most] = [actor.stats[stat], actor.sheet[stat]];
  const content = [
    h("span", {}, `${title(stat)} `),
    h("span", {}, h("b", {}, minus(value)), `/${most}`),
    bar(value, most),
  ];
  const props = { key: stat, "data-spent": value <= 0 };
  if (!tapped) return h("div.stat", props, content);
  return h("button.stat", { type: "button", onclick: () => tapped(stat), ...props }, content);
}

/** @param {number} value @param {number} most */
export function bar(value, most) {
  const vars = { above: Math.max(value, 0) / most, below: Math.max(-value, 0) / (2 * most) };
  return h("span.bar", { vars }, h("i.below"), h("i.above"));
}

/** @param {Actor} actor @param {string[]} stats */
export function statFields(actor, stats) {
  /** @type {import("../../lib/form.js").Option[]} */
  const options = [[null, "None"], ...named(["permanent", "serious"])];
  return [
    ...stats.map((each) => number(["stats", each], title(each), { initial: actor.stats[each], min: -1998 })),
    ...grouped(
      "Injuries",
      stats.map((each) =>
        select(["injuries", each], `${title(each)} injury`, {
          options,
          initial: actor.injuries[each],
          blank: null,
        }),
      ),
    ),
  ];
}

/** The whole pool is offered, since only some of its states are legal. Only what is edited is sent.
 * @param {import("../index.js").Desk} desk @param {string} id @param {string} stat */
export function openStat(desk, id, stat) {
  const reasons = why(desk, id, stat);
  const actor = desk.state.actors[id];
  const stats = Object.values(POOLS).flatMap((pool) => (pool.stats.includes(stat) ? pool.stats : []));
  const form = new Form({ type: "set_stats", actor: id }, () => statFields(actor, stats), desk.draw);
  const override = () => desk.send({ command: form.value }).then(desk.close);
  const body = () => [desk.isGm && formView(desk, form.view(), "Override", override), reasons()];
  desk.open({ title: `${actor.name}: ${title(stat)}`, body });
}

/** @param {Actor} actor */
export function caption(actor) {
  return Object.values(POOLS)
    .map(({ stats, total, label }) => {
      const most = stats.reduce((sum, stat) => sum + actor.sheet[stat], 0);
      return `${label.split(" ")[0]} ${minus(actor[total])}/${most}`;
    })
    .join(" · ");
}
