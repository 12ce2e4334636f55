// Fields that both games' forms use.
import { number, rows, select, text } from "../lib/form.js";

/**
 * @typedef {import("./desk.js").Desk} Desk
 * @typedef {import("../lib/form.js").Field} Field
 * @typedef {import("../lib/form.js").Option} Option
 * @typedef {import("../games/index.js").Actor} Actor
 */

/** @type {Option[]} */
export const VISIBILITIES = [
  ["open", "Open: everything"],
  ["masked", "Masked: name and conditions"],
  ["hidden", "Hidden: nothing"],
];

/** @param {Desk} desk @param {(actor: Actor) => boolean} [wanted] @returns {Option[]} */
export function actorOptions(desk, wanted = () => true) {
  return desk.actors.filter(wanted).map(({ id, name }) => [id, name]);
}

/**
 * One of the actors that this seat plays.
 * @param {Desk} desk @param {string} path @param {string} label
 * @param {string} [nobody] What it means to choose none, if that is allowed.
 */
export function actorField(desk, path, label, nobody) {
  const options = actorOptions(desk, ({ id }) => desk.plays(id));
  return select(path, label, { options: [[undefined, nobody ?? "Choose…"], ...options], required: !nobody });
}

/** A real d20. @param {string} actor @param {string} purpose @param {string} label @param {Partial<Field>} [more] */
export function die(actor, purpose, label, more) {
  return number(["dice", actor, purpose], label, {
    min: 1,
    max: 20,
    group: "Real dice…",
    when: Boolean(actor),
    ...more,
  });
}

/** @param {Option[]} kinds */
export function newActorFields(kinds) {
  return [
    text("name", "Name", { required: true }),
    select("kind", "Kind", { options: kinds, required: true }),
    number("count", "How many", { min: 1, max: 500, initial: 1 }),
    select("visibility", "Players see", { options: [[undefined, "As usual for its kind"], ...VISIBILITIES] }),
  ];
}

/** The lines of a roster that has been loaded, to correct them. @param {Option[]} kinds */
export function rosterFields(kinds) {
  const fields = newActorFields([[undefined, "Choose…"], ...kinds]);
  return [rows("actors", "Actors", { row: { noun: "line", fields } })];
}
