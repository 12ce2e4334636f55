// The fields of each command, for sending it and for correcting it later.
import { check, grouped, named, number, select, several, text } from "../../lib/form.js";
import { signed } from "../../lib/words.js";
import { actorField, actorOptions, die, rosterFields } from "../../table/fields.js";
import { ABILITIES, addActor, KINDS, setActor } from "./sheet.js";

/**
 * @typedef {import("../index.js").Actor} Actor
 * @typedef {import("../index.js").Command} Command
 * @typedef {import("../index.js").Desk} Desk
 * @typedef {import("../index.js").Field} Field
 */

const UP_FRONT = { group: undefined };
const SCENE_KINDS = named(["ordinary", "dramatic", "climactic"]);

/** @param {Actor} actor */
const isCharacter = (actor) => actor.kind !== "object";

/** @param {Desk} desk */
const wait = (desk) =>
  check("wait", "Roll for the players too", { invert: true, initial: true, when: desk.isGm });

/** @param {Desk} desk @param {Command} command @returns {Field[]} */
function attack(desk, { attacker, targets = [], weapon, modifier, roll_to_hit: rolls = false }) {
  const { actors } = desk.state;
  /** @type {{ name: string, damage: number, lethal: boolean }[]} */
  const weapons = actors[attacker]?.sheet?.weapons ?? [];
  /** @type {import("../../lib/form.js").Option[]} */
  const arms = weapons.map(({ name, damage }) => [name, `${name} ${signed(damage)}`]);
  const armed = Boolean(attacker && weapon);
  const lethal = !armed || (weapons.find(({ name }) => name === weapon)?.lethal ?? false);
  /** @type {string[]} */
  const own = targets.filter((/** @type {string} */ id) => desk.plays(id));
  /** @param {string} kind */
  const against = (kind) => targets.some((/** @type {string} */ id) => actors[id]?.kind === kind);
  return [
    actorField(desk, "attacker", "Attacker", "Nobody"),
    select("weapon", "Weapon", {
      options: [...arms, ["unarmed", "unarmed"], [undefined, "other"]],
      when: Boolean(attacker),
    }),
    number("damage_bonus", "Damage", { initial: 0, required: true, when: !armed }),
    number("modifier", "Extra", { initial: 0, when: armed || modifier !== undefined }),
    check("lethal", "Non-lethal", { invert: true, initial: lethal }),
    check("roll_to_hit", "Roll to hit", { when: Boolean(attacker) }),
    several("targets", "Targets", { options: actorOptions(desk) }),
    number("attack_modifier", "To-hit modifier", { initial: 0, when: rolls }),
    check("ranged", "Thrown or shot", { when: rolls }),
    number("save_modifier", "Save modifier", { initial: 0, when: desk.isGm }),
    number("minion_row", "Row for a minion", { min: 1, max: 4, initial: 4, when: against("minion") }),
    select("ruling", "Ruling on objects", {
      options: [[undefined, "None"], ...named(["ineffective", "destroying"])],
      when: desk.isGm && against("object"),
    }),
    wait(desk),
    check("ask_gm", "Let me see my own dice first", { when: desk.isGm }),
    die(attacker, "attack", "To hit", { group: "Real dice", when: rolls }),
    die(attacker, "confirm", "To confirm a critical", { group: "Real dice", when: rolls }),
    ...own.map((id) => die(id, "save", `${desk.nameOf(id)} saves`, { group: "Real dice" })),
  ];
}

/** @param {Desk} desk @param {Command} command */
function recovery(desk, { actor, ability }) {
  const damaged = ABILITIES.filter(
    (each) => each === ability || desk.state.actors[actor]?.ability_damage?.[each],
  );
  return [
    select("ability", "Spend the check on", {
      options: [[undefined, "The worst mark"], ...named(damaged)],
      when: damaged.length > 0,
    }),
    die(actor, "recovery", "Real d20, if you rolled one", UP_FRONT),
  ];
}

/** @param {Desk} desk @param {Actor[]} actors */
function sceneEnd(desk, actors) {
  const characters = actors.filter((actor) => actor && isCharacter(actor));
  return [
    select("kind", "The scene was", {
      options: [[undefined, `As it went: ${desk.state.scene.kind}`], ...SCENE_KINDS],
    }),
    wait(desk),
    ...characters
      .filter(({ conditions }) => conditions.length)
      .map(({ id, name }) => die(id, "recovery", `${name} recovers`)),
    ...characters
      .filter((actor) => actor.conviction < actor.conviction_max)
      .map(({ id, name }) => die(id, "conviction", `${name}'s Conviction`)),
  ];
}

/** @param {Desk} desk */
function dyingDice(desk) {
  const dying = desk.actors.filter(
    ({ conditions }) => conditions.includes("dying") && !conditions.includes("dead"),
  );
  return dying.map(({ id, name }) => die(id, "dying", `${name} is dying`, UP_FRONT));
}

/** @param {Desk} desk @param {import("../../lib/form.js").Option[]} more */
function markFields(desk, more) {
  return [
    actorField(desk, "actor", "On"),
    number("row", "Row", { min: 1, max: 4, required: true }),
    select("mark", "Mark", { options: [...more, ["/", "Non-lethal"], ["X", "Lethal"]] }),
  ];
}

/** @type {import("../index.js").GameUi["forms"]} */
export const forms = {
  add_actor: addActor,
  add_actors: () => rosterFields(KINDS),
  set_actor: setActor,
  attack,
  save: () => [check("reroll", "Spend Conviction on a re-roll at once"), check("hold", "See the die first")],
  reroll: (desk, { prompt }) => [
    die(desk.state.prompts[prompt]?.actor, "reroll", "The new d20", { ...UP_FRONT, required: true }),
  ],
  recover: recovery,
  grant_recovery: (desk, command) => [number("bonus", "Healer's bonus, if any"), ...recovery(desk, command)],
  damage_ability: () => [
    select("ability", "Ability", { options: named(ABILITIES), initial: "strength", required: true }),
    number("points", "Points", { min: 1, initial: 1, required: true }),
  ],
  set_ability_damage: (desk, { actor, ability = "strength" }) => [
    select("ability", "Ability", { options: named(ABILITIES), initial: "strength", required: true }),
    number("points", "Points lost in all", {
      min: 0,
      initial: desk.state.actors[actor]?.ability_damage[ability] ?? 0,
      required: true,
    }),
  ],
  set_box: (desk, { row }) => [
    ...markFields(desk, [["", "Empty"]]),
    number("box", "Box", { min: 1, max: 3, initial: 1, when: row === 1 }),
  ],
  add_mark: (desk) => markFields(desk, []),
  spend_conviction: () => [text("note", "On what?", { required: true })],
  award_conviction: () => [text("note", "For what?")],
  stabilise: (desk, { by, medicine }) => [
    actorField(desk, "by", "By"),
    number("medicine", "Medicine bonus", { hint: "Leave it blank to spend Conviction.", when: desk.isGm }),
    die(by, "medicine", "Real d20, if you rolled one", {
      ...UP_FRONT,
      when: Boolean(by) && medicine !== undefined,
    }),
  ],
  break_object: (desk, { attacker }) => [
    actorField(desk, "attacker", "By"),
    select("target", "Object", {
      options: actorOptions(desk, (actor) => !isCharacter(actor)),
      required: true,
    }),
    number("modifier", "Modifier", { initial: 0 }),
    die(attacker, "strength", "Real d20, if you rolled one", UP_FRONT),
  ],
  repair: (desk, { by }) => [
    actorField(desk, "by", "By"),
    number("difficulty", "Difficulty", { initial: 15, required: true }),
    number("craft", "Craft bonus", { hint: "Blank means Intelligence." }),
    check("rebuild", "Allow it, though destroyed"),
    die(by, "craft", "Real d20, if you rolled one", UP_FRONT),
  ],
  start_combat: (desk) => {
    const present = desk.actors.filter(
      (actor) => isCharacter(actor) && !actor.away && !actor.conditions.includes("dead"),
    );
    return [
      several("actors", "Who fights", {
        options: actorOptions(desk, isCharacter),
        initial: present.map(({ id }) => id),
      }),
      ...grouped(
        "Modifiers…",
        present.map(({ id, name }) => number(["modifiers", id], name)),
      ),
      ...present.map(({ id, name }) => die(id, "initiative", name)),
    ];
  },
  next_round: dyingDice,
  end_scene: (desk) => sceneEnd(desk, desk.actors),
  leave_scene: (desk, { actor }) => sceneEnd(desk, [desk.state.actors[actor]]),
};
