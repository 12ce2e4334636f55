// The forms that add an actor and edit one.
import { check, grouped, named, number, rows, select, text } from "../../lib/form.js";
import { title } from "../../lib/words.js";
import { newActorFields } from "../../table/fields.js";

/**
 * @typedef {import("../index.js").Command} Command
 * @typedef {import("../index.js").Desk} Desk
 */

export const ABILITIES = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];
export const KINDS = named(["hero", "villain", "minion", "object"]);
const SUBSTANCES = ["paper", "glass", "ice", "rope", "soil", "wood", "stone", "iron", "steel"];

const WEAPON = [
  text("name", "Weapon", { required: true }),
  number("damage", "Damage", { required: true }),
  number("threat", "Critical from", { min: 1, max: 20, initial: 20 }),
  number("critical", "Critical adds", { min: 0, initial: 3 }),
  check("adds_strength", "Adds Strength", { initial: true }),
  check("lethal", "Lethal", { initial: true }),
  check("ranged", "Ranged"),
];

/** @param {Desk} _ @param {Command} command */
export function addActor(_, { kind }) {
  const blank = { level: 1, toughness_bonus: 0, combat_bonus: 0, initiative_bonus: 0 };
  const sheet = { ...blank, ...Object.fromEntries(ABILITIES.map((ability) => [ability, 0])) };
  return [...newActorFields(KINDS), ...sheetFields(kind, sheet)];
}

/** @param {Desk} desk @param {Command} command */
export function setActor(desk, command) {
  const actor = desk.state.actors[command.actor];
  if (!actor) return [];
  const when = actor.kind !== "object";
  return [
    text("name", "Name", { initial: actor.name }),
    number("conviction", "Conviction now", {
      min: 0,
      initial: actor.conviction,
      when: actor.conviction_max > 0,
    }),
    check("dead", "Dead", { initial: actor.conditions.includes("dead"), when }),
    ...sheetFields(actor.kind, actor.sheet),
    ...grouped(
      "Other overrides…",
      [
        number("carry_over", "X owed next scene", { min: 0, max: 2, initial: actor.carry_over ?? 0 }),
        check("loses_turn", "Loses a turn", { initial: actor.conditions.includes("loses_turn") }),
      ],
      { when },
    ),
  ];
}

/** @param {string} kind @param {Record<string, any>} sheet */
function sheetFields(kind, sheet) {
  const [character, object] = [{ when: kind !== "object" }, { when: kind === "object" }];
  /** @param {string} name @param {Partial<import("../index.js").Field>} [more] */
  const figure = (name, more) => number(["sheet", name], title(name), { initial: sheet[name], ...more });
  const stated = ["conviction_max", "attack_bonus", "dodge", "parry"].map((name) =>
    figure(name, { blank: null, ...character }),
  );
  return [
    ...grouped(
      "Abilities (leave one blank if it has none)",
      ABILITIES.map((name) => figure(name, { blank: null })),
      character,
    ),
    ...grouped(
      "In a fight",
      [
        figure("level", { min: 1 }),
        text("sheet.role", "Role, such as warrior", { initial: sheet.role, blank: null }),
        ...["toughness_bonus", "combat_bonus", "initiative_bonus"].map((name) => figure(name, { blank: 0 })),
        rows("sheet.weapons", "Weapons", { initial: sheet.weapons, row: { noun: "weapon", fields: WEAPON } }),
      ],
      character,
    ),
    ...grouped(
      "What it is made of",
      [
        select("sheet.substance", "Substance", {
          options: [[undefined, "None"], ...named(SUBSTANCES)],
          initial: sheet.substance,
          blank: null,
        }),
        figure("thickness", { label: "Inches thick", min: 0, step: "any", blank: null }),
        figure("toughness", { label: "Or its Toughness", blank: null }),
      ],
      object,
    ),
    ...grouped("Figures that a stat block states outright…", [...stated, figure("defense", { blank: null })]),
  ];
}
