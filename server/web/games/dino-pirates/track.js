// The damage track, drawn as the sheet's boxes.
import { h } from "../../lib/dom.js";
import { signed, title } from "../../lib/words.js";
import { why } from "../../table/why.js";

/** @typedef {import("../index.js").Actor} Actor */

const BOXES = [3, 1, 1, 1];
const NON_LETHAL = ["bruised", "dazed", "staggered", "unconscious"];
const LETHAL = ["hurt", "wounded", "disabled", "dying"];
const OBJECT = ["hurt", "damaged", "disabled", "destroyed"];
/** @type {Record<string, string>} */
const MARKS = { "": "empty", "/": "non-lethal", X: "lethal" };

/** @param {Actor} actor @param {(box: string) => void} [tapped] Given a row and a box, such as "1.2". */
export function track(actor, tapped) {
  const names = actor.kind === "object" ? OBJECT : LETHAL;
  const rows = BOXES.map((boxes, row) => {
    /** @type {string} */
    const marks = actor.track[row];
    const drawn = Array.from({ length: boxes }, (_, index) => {
      const mark = MARKS[marks[index] ?? ""];
      const props = {
        "data-mark": mark,
        "aria-label": `Row ${row + 1}${boxes > 1 ? `, box ${index + 1}` : ""}: ${mark}`,
      };
      if (!tapped) return h("span.box", { role: "img", ...props });
      return h("button.box", { type: "button", onclick: () => tapped(`${row + 1}.${index + 1}`), ...props });
    });
    const name = marks && !marks.includes("X") ? NON_LETHAL[row] : names[row];
    return h(
      "div.track-row",
      { "data-marked": Boolean(marks) },
      h("div", {}, drawn),
      h("small", { "aria-hidden": true }, name),
    );
  });
  return h("div.track", { role: "group", "aria-label": "Damage track" }, rows);
}

/** @param {Actor} actor */
export function figures(actor) {
  const { conviction, conviction_max: most } = actor;
  const coins = Math.max(conviction, most);
  const purse =
    coins > 7
      ? h("b", {}, `${conviction} of ${most}`)
      : h(
          "span.coins",
          { role: "img", "aria-label": `${conviction} of ${most}` },
          Array.from({ length: coins }, (_, index) => h("i", { "data-full": index < conviction })),
        );
  return h(
    "p.figures",
    {},
    h("span", {}, "Toughness ", h("b", {}, signed(actor.toughness))),
    coins > 0 && h("span", {}, "Conviction ", purse),
    Object.entries(actor.ability_damage).map(([ability, lost]) =>
      h("span.loss", {}, `${title(ability)} ${signed(-lost)}`),
    ),
  );
}

/** An X gives both conditions of its row, but the lethal one says it all. @param {Actor} actor */
export function conditions({ conditions }) {
  if (conditions.includes("dead")) return ["dead"];
  if (conditions.includes("destroyed")) return ["destroyed"];
  /** @param {string} name */
  const outranked = (name) => name !== "unconscious" && conditions.includes(LETHAL[NON_LETHAL.indexOf(name)]);
  return conditions.filter((name) => !outranked(name)).reverse();
}

/** @param {import("../index.js").Desk} desk @param {string} id @param {string} box */
export function openBox(desk, id, box) {
  const [row, place] = box.split(".").map(Number);
  const reasons = why(desk, id, String(row));
  /** @param {string} mark */
  const override = async (mark) => {
    // A mark in an empty box is one more mark, whatever a correction may later put before it.
    const adds = mark && place > desk.state.actors[id].track[row - 1].length;
    const command = adds ? { type: "add_mark" } : { type: "set_box", box: place };
    await desk.send({ command: { ...command, actor: id, row, mark } });
    desk.close();
  };
  const body = () => {
    const actor = desk.state.actors[id];
    if (!actor || !desk.isGm) return reasons();
    const choices = Object.entries(MARKS)
      .filter(([mark]) => mark !== "/" || actor.kind !== "object")
      .map(([mark, name]) =>
        desk.button(
          "button.mark",
          [h("span.box", { "data-mark": name }), title(name)],
          () => override(mark),
          {
            "aria-pressed": mark === (actor.track[row - 1][place - 1] ?? ""),
          },
        ),
      );
    return [
      h("div.menu", {}, choices),
      h("p.hint", {}, "An override sets this box and triggers no rule."),
      reasons(),
    ];
  };
  desk.open({ title: `${desk.nameOf(id)}: row ${row}`, body });
}

/** @param {Actor} actor */
export function caption(actor) {
  return actor.track
    .map((/** @type {string} */ marks, /** @type {number} */ row) =>
      [...marks.padEnd(row ? 1 : 3, "·")].join(" "),
    )
    .join(" | ");
}
