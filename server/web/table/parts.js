// The parts of a card, drawn or in plain text. Each names fields of the actor's view.
import { button, h } from "../lib/dom.js";
import { minus, signed, title } from "../lib/words.js";

/**
 * @typedef {import("./types.js").Actor} Actor
 * @typedef {(box: string, place: number, label: string) => void} Tapped
 */

const MOST_PIPS = 7;

/** @param {any} view @param {string} path */
const at = (view, path) => path.split(".").reduce((value, key) => value?.[key], view);

/** @param {any[]} card @param {Actor} actor @param {string[]} kinds */
const partsOf = (card, actor, ...kinds) =>
  card.filter((part) => kinds.includes(part.part) && (!part.kinds || part.kinds.includes(actor.kind)));

/** @param {any[]} card @param {Actor} actor @param {Tapped} [tapped] */
export function drawParts(card, actor, tapped) {
  const pools = partsOf(card, actor, "bars").map((part) => bars(part, actor, tapped));
  return [
    partsOf(card, actor, "boxes").map((part) => boxes(part, actor, tapped)),
    pools.length > 0 && h("div.pools", {}, pools),
    h(
      "p.figures",
      {},
      partsOf(card, actor, "figure", "pips", "losses").map((part) => figure(part, actor)),
    ),
  ];
}

/** The harm alone, small enough for a row. @param {any[]} card @param {Actor} actor */
export function glance(card, actor) {
  const pools = totals(card, actor).map(({ name, value, most }) =>
    h(
      "div.stat",
      { role: "img", "aria-label": `${name} ${minus(value)}/${most}`, title: name, "data-spent": value <= 0 },
      h("span", {}, h("b", {}, minus(value)), `/${most}`),
      bar(value, most || 1, false),
    ),
  );
  const harm = [...partsOf(card, actor, "boxes").map((part) => boxes(part, actor)), ...pools];
  return h(
    "div.glance",
    {},
    harm.length
      ? harm
      : partsOf(card, actor, "figure", "pips")
          .slice(0, 1)
          .map((part) => figure(part, actor)),
  );
}

/** Bars that share a label count as one. @param {any[]} card @param {Actor} actor */
function totals(card, actor) {
  /** @param {string} name @param {any[]} bars */
  const total = (name, bars) => {
    const sum = (/** @type {string} */ key) => bars.reduce((total, bar) => total + at(actor, bar[key]), 0);
    return { name, value: sum("value"), most: sum("maximum") };
  };
  return partsOf(card, actor, "bars").flatMap(({ label, bars }) =>
    label ? [total(label, bars)] : bars.map((/** @type {any} */ bar) => total(bar.label, [bar])),
  );
}

/** The harm in one line, for a label on a map. Figures come only if there is nothing else.
 * @param {any[]} card @param {Actor} actor */
export function partsAsText(card, actor) {
  const tracks = partsOf(card, actor, "boxes").map(({ value, rows }) => {
    /** @type {string[]} */
    const marks = at(actor, value);
    return marks.map((row, index) => [...row.padEnd(rows[index].boxes, "·")].join(" ")).join(" | ");
  });
  const harm = [
    ...tracks,
    ...totals(card, actor).map(({ name, value, most }) => `${name} ${minus(value)}/${most}`),
  ];
  const figures = partsOf(card, actor, "figure", "pips").map(
    ({ label, value }) => `${label} ${at(actor, value)}`,
  );
  return (harm.length ? harm : figures).join(" · ");
}

/** @param {any} part @param {Actor} actor @param {Tapped} [tapped] */
function boxes({ label, value, rows, marks: words = {} }, actor, tapped) {
  const drawn = rows.map((/** @type {any} */ { boxes, name, light_name }, /** @type {number} */ index) => {
    /** @type {string} */
    const marks = at(actor, value)[index];
    const row = Array.from({ length: boxes }, (_, place) => {
      const mark = marks[place] ?? "";
      const where = `Row ${index + 1}${boxes > 1 ? `, box ${place + 1}` : ""}`;
      const props = {
        "data-mark": mark,
        "aria-label": `${where}: ${mark ? (words[mark] ?? mark) : "empty"}`,
      };
      if (!tapped) return h("span.box", { role: "img", ...props });
      const onclick = () => tapped(String(index + 1), place + 1, `row ${index + 1}`);
      return button("button.box", null, onclick, props);
    });
    const caption = (marks && !marks.includes("X") && light_name) || name;
    return h(
      "div.track-row",
      { "data-marked": Boolean(marks) },
      h("div", {}, row),
      h("small", { "aria-hidden": true }, caption),
    );
  });
  return h("div.track", { role: "group", "aria-label": label }, drawn);
}

/** @param {{ label?: string, bars: any[], below_zero?: boolean }} part @param {Actor} actor @param {Tapped} [tapped] */
function bars({ label, bars, below_zero = false }, actor, tapped) {
  const total = bars.reduce((sum, each) => sum + at(actor, each.value), 0);
  const drawn = bars.map((each) => {
    const [value, most] = [at(actor, each.value), at(actor, each.maximum)];
    const content = [
      h("span", {}, `${each.label} `),
      h("span", {}, h("b", {}, minus(value)), `/${most}`),
      bar(value, most, below_zero),
    ];
    const props = { key: each.label, "data-spent": value <= 0 };
    if (!most) return null;
    if (!tapped || !each.box) return h("div.stat", props, content);
    return button("button.stat", content, () => tapped(each.box, 1, each.label), props);
  });
  const heading = label && h("p", {}, `${label} `, h("b", {}, minus(total)));
  return h("div.pool", { role: label ? "group" : undefined, "aria-label": label }, heading, drawn);
}

/** @param {number} value @param {number} most @param {boolean} belowZero */
export function bar(value, most, belowZero) {
  const vars = { above: Math.max(value, 0) / most, below: Math.max(-value, 0) / (2 * most) };
  return h(belowZero ? "span.bar.both" : "span.bar", { vars }, belowZero && h("i.below"), h("i.above"));
}

/** @param {any} part @param {Actor} actor */
function figure(part, actor) {
  const [value, other] = [at(actor, part.value), part.maximum ?? part.out_of];
  if (part.part === "losses") {
    return Object.entries(value ?? {}).map(([key, each]) =>
      h("span.loss", {}, part.wording.replace("{key}", title(key)).replace("{value}", each)),
    );
  }
  const most = other ? at(actor, other) : 0;
  const count = part.part === "pips" ? Math.max(value, most) : Infinity;
  if ((value ?? null) === null || most === null || !count || (part.unless_zero && !value)) return null;
  const words = other ? `${value} of ${Number(most.toFixed(1))}` : part.signed ? signed(value) : minus(value);
  const pips = () => Array.from({ length: count }, (_, index) => h("i", { "data-full": index < value }));
  const shown =
    count > MOST_PIPS ? h("b", {}, words) : h("span.pips", { role: "img", "aria-label": words }, pips());
  return h("span", {}, `${part.label} `, shown);
}
