// What to offer. Leaving out a button that cannot apply is a courtesy: the server does the judging.
import { isGone } from "../../table/card.js";
import { forms } from "./forms.js";

/**
 * @typedef {import("../index.js").Action} Action
 * @typedef {import("../index.js").Actor} Actor
 * @typedef {import("../index.js").Desk} Desk
 */

/** @param {Desk} desk @param {Actor} who @returns {Action[]} */
export function actions(desk, who) {
  const actor = who.id;
  const gm = desk.isGm;
  const is = (/** @type {string} */ condition) => who.conditions.includes(condition);
  const harmed = who.conditions.length > 0 || Object.keys(who.ability_damage ?? {}).length > 0;
  const living = who.kind !== "object" && who.sheet?.constitution !== null;
  const repair = {
    label: "Repair…",
    command: { type: "repair", target: actor },
    when: gm && !living && harmed,
  };
  if (isGone(who)) return [repair];
  if (who.kind === "object")
    return [{ label: "Break…", command: { type: "break_object", target: actor }, when: gm }, repair];

  const funds = who.conviction !== 0; // unknown behind a mask
  const { round, order = [] } = desk.state.scene;
  const others = gm ? [] : desk.actors.filter((other) => other.id !== actor && !isGone(other));
  const thing = others.find(({ kind }) => kind === "object");
  const outside = Boolean(who.away || (round && !order.includes(actor)));
  return [
    {
      label: "Keep turn (1 Conviction)",
      command: { type: "keep_turn", actor },
      when: funds && is("loses_turn") && !is("unconscious"),
      urgent: true,
    },
    {
      label: "Act normally (1 Conviction)",
      command: { type: "act_normally", actor },
      when: funds && is("disabled") && !is("unconscious") && !who.acts_normally,
    },
    {
      label: "Stabilise…",
      command: { type: "stabilise", target: actor, by: actor },
      when: is("dying"),
      urgent: who.kind !== "minion",
      note: "It costs one Conviction.",
    },
    ...others
      .filter(({ conditions }) => conditions.includes("dying"))
      .map(({ id, name }) => ({
        label: `Stabilise ${name} (1 Conviction)`,
        command: { type: "stabilise", target: id, by: actor },
        when: funds,
      })),
    {
      label: "Recover…",
      command: { type: "recover", actor, hold: true },
      when: funds && living && harmed,
      note: "One Conviction buys one recovery check.",
    },
    {
      label: "Determination (1 Conviction)",
      command: { type: "determination", actor },
      when: funds && Boolean(who.track?.[0]) && /warrior/i.test(who.sheet.role),
    },
    { label: "Spend Conviction…", command: { type: "spend_conviction", actor }, when: funds },
    {
      label: "Break something…",
      command: { type: "break_object", attacker: actor, target: thing?.id },
      when: Boolean(thing),
    },
    {
      label: "Award Conviction…",
      command: { type: "award_conviction", actor },
      when: gm && who.kind !== "minion",
    },
    {
      label: "Free recovery check…",
      command: { type: "grant_recovery", actor },
      when: gm && living && harmed,
    },
    { label: "Damage an ability…", command: { type: "damage_ability", actor }, when: gm },
    {
      label: "Set ability damage…",
      command: { type: "set_ability_damage", actor },
      when: gm,
      note: "An override triggers no rule.",
    },
    { label: "Strain", command: { type: "strain", actor }, when: gm && is("disabled") },
    { label: "Leave the scene…", command: { type: "leave_scene", actor }, when: gm && !who.away },
    {
      label: who.away ? "Return to the scene" : "Join the fight",
      command: { type: "enter_scene", actor },
      when: gm && outside,
      urgent: true,
    },
    repair,
  ];
}

/** @param {Desk} desk @returns {Action[]} */
export function sceneActions(desk) {
  const { round, turn } = desk.state.scene;
  const fighting = round > 0;
  if (!desk.isGm)
    return [{ label: "End my turn", command: { type: "next_turn" }, when: fighting && desk.plays(turn) }];
  const dying = forms.next_round(desk, { type: "next_round" }).length > 0;
  const note = "Open prompts are settled, any combat ends, and everyone recovers.";
  return [
    { label: "Next turn", command: { type: "next_turn" }, when: fighting, urgent: true },
    { label: dying ? "Next round…" : "Next round", command: { type: "next_round" }, when: fighting || dying },
    { label: "End combat", command: { type: "end_combat" }, when: fighting },
    { label: "Start combat…", command: { type: "start_combat" }, when: !fighting },
    { label: "End scene…", command: { type: "end_scene" }, note },
  ];
}
