import { h } from "../../lib/dom.js";
import { check, grouped, lines, number, select, text } from "../../lib/form.js";
import { title } from "../../lib/words.js";
import { isGone } from "../../table/card.js";
import { actorField, actorOptions, newActorFields, rosterFields } from "../../table/fields.js";
import { caption, openStat, POOLS, pools, STATS, statFields } from "./pools.js";
import { prompt } from "./spread.js";

/**
 * @typedef {import("../index.js").Command} Command
 * @typedef {import("../index.js").Desk} Desk
 */

/** @type {import("../../lib/form.js").Option[]} */
const KINDS = [
  ["hero", "Hero"],
  ["npc", "NPC"],
];

/** @param {Record<string, number>} sheet */
function sheetFields(sheet) {
  const weight = { min: 0, step: /** @type {const} */ ("any"), blank: null };
  return [
    ...grouped(
      "Maximums",
      STATS.map((stat) => number(["sheet", stat], title(stat), { min: 0, initial: sheet[stat] ?? 1 })),
    ),
    ...grouped("Load…", [
      number("sheet.carried", "Carried", { ...weight, initial: sheet.carried }),
      number("sheet.encumbrance", "Encumbrance, unhurt", { ...weight, initial: sheet.encumbrance }),
    ]),
  ];
}

/** @param {Desk} desk @param {Command} command */
function pointsFields(desk, { type, target, pool }) {
  /** @type {import("../../lib/form.js").Option[]} */
  const options = Object.entries(POOLS).map(([name, { harm, label }]) => [
    name,
    type === "heal" ? label : harm,
  ]);
  return [
    select("target", "Target", { options: actorOptions(desk), required: true }),
    number("points", "Points", { min: 1, initial: 1, required: true }),
    select("pool", "Pool", { options, required: true }),
    ...STATS.map((stat) =>
      number(["spread", stat], title(stat), {
        group: "Spread them yourself…",
        min: 0,
        when: desk.plays(target) && POOLS[pool].stats.includes(stat),
      }),
    ),
  ];
}

/** @param {Desk} desk */
const decks = (desk) => Object.keys(desk.state.scene.decks);

/** @type {import("../index.js").GameUi} */
export const noDice = {
  gauge: pools,
  caption,
  openBox: openStat,
  prompt,

  conditions({ conditions }) {
    const worst = ["dead", "unconscious"].find((name) => conditions.includes(name));
    return worst ? [worst] : conditions;
  },

  actions(desk, actor) {
    const { id, conditions } = actor;
    const draws =
      conditions.includes("zero_intuition") && !conditions.includes("unconscious") && !isGone(actor);
    return [
      ...decks(desk).map((deck) => ({
        label: `Draw from ${deck} deck`,
        command: { type: "draw_action", actor: id, deck },
        when: draws,
        urgent: true,
      })),
      {
        label: "Heal…",
        command: { type: "heal", target: id, pool: "physical" },
        when: desk.isGm && !isGone(actor),
      },
    ];
  },

  sceneActions(desk) {
    if (!desk.isGm) return [];
    const note = "An actor with zero intuition draws from a deck. Empty a deck to remove it.";
    return [
      ...decks(desk).map((deck) => ({
        label: `${deck} deck…`,
        command: { type: "set_deck", deck, actions: desk.state.scene.decks[deck] },
        note,
      })),
      { label: "New deck…", command: { type: "set_deck", actions: [] }, note },
      { label: "End scene", command: { type: "end_scene" } },
    ];
  },

  forms: {
    add_actor: () => [...newActorFields(KINDS), ...sheetFields({})],
    add_actors: () => rosterFields(KINDS),
    set_stats: (desk, { actor }) =>
      desk.state.actors[actor] ? statFields(desk.state.actors[actor], STATS) : [],
    set_actor(desk, command) {
      const actor = desk.state.actors[command.actor];
      if (!actor) return [];
      const stats = Object.keys(command.stats ?? {}).map((stat) =>
        number(["stats", stat], `${title(stat)} now`),
      );
      return [
        text("name", "Name", { initial: actor.name }),
        check("dead", "Dead", { initial: isGone(actor) }),
        ...stats,
        ...sheetFields(actor.sheet),
      ];
    },
    deal_damage: (desk, command) => [
      actorField(desk, "attacker", "Attacker", "Nobody"),
      ...pointsFields(desk, command),
      check("wait", "Do not wait for the player", { invert: true, initial: true, when: desk.isGm }),
    ],
    heal: pointsFields,
    allocate: () => STATS.map((stat) => number(["spread", stat], title(stat), { min: 0 })),
    set_deck: () => [
      text("deck", "Category", { required: true }),
      lines("actions", "Actions, one to a line"),
    ],
  },

  attack: {
    opening: (attacker) => ({ type: "deal_damage", attacker: attacker?.id, pool: "physical" }),
    quick: ["pool", "points"],
    aim: (command, targets) => targets.map((target) => ({ ...command, target })),
    shortcuts: (desk, hit) =>
      h(
        "div.shortcuts",
        { role: "group", "aria-label": "Hit for a few points" },
        h("small", {}, "Hit for"),
        [1, 2, 3, 4, 5, 6].map((points) =>
          desk.button("button", points, () => hit({ points }), { "aria-label": `Hit for ${points}` }),
        ),
      ),
  },
};
