// The GM's actors: as cards, or as a compact list in turn order.
import { button, h } from "../lib/dom.js";
import { recall, remember } from "../lib/keyring.js";
import { card, row } from "../table/card.js";
import { CROWD, sides } from "./frame.js";

/** @typedef {import("../table/types.js").Actor} Actor */

const PART = 48; // rows, which fill about a screen
const MOST_CARDS = 16; // with more, the list is used unless the GM has chosen

/** "Ninja" for Ninja 3. @param {Actor} actor */
const family = ({ name }) => name.replace(/ \d+$/, "");

/** Copies that are out of the fight stay together. @param {Actor[]} actors @param {string[]} order */
function inTurnOrder(actors, order) {
  const place = new Map(order.map((id, index) => [id, index]));
  const firstOf = new Map(
    actors.map((actor, index) => /** @type {const} */ ([family(actor), index])).reverse(),
  );
  const rank = (/** @type {Actor} */ actor) =>
    place.get(actor.id) ?? order.length + (firstOf.get(family(actor)) ?? 0);
  return actors
    .map((each) => /** @type {const} */ ([rank(each), each]))
    .sort(([a], [b]) => a - b)
    .map(([, actor]) => actor);
}

/** @param {Actor[]} actors */
function inParts(actors) {
  const length = Math.ceil(actors.length / PART);
  return Array.from({ length }, (_, index) => actors.slice(index * PART, (index + 1) * PART));
}

/** Copies that come one after another are grouped. @param {Actor[]} actors */
function runsOfCopies(actors) {
  /** @type {Actor[][]} */
  const groups = [];
  for (const actor of actors) {
    const last = groups.at(-1);
    if (last && family(last[0]) === family(actor)) last.push(actor);
    else groups.push([actor]);
  }
  return groups;
}

export class Board {
  #search = "";
  /** @type {boolean | null} */
  #compact = recall("compact");
  #context;
  #attack;

  /** @param {import("../table/context.js").TableContext} context @param {import("../table/attack.js").AttackBar} [attack] */
  constructor(context, attack) {
    this.#context = context;
    this.#attack = attack;
  }

  get compact() {
    const { length } = this.#context.actors;
    return length > CROWD && (this.#compact ?? length > MOST_CARDS);
  }

  toggle = () => {
    this.#compact = !this.compact;
    remember("compact", this.#compact);
    this.#context.draw();
  };

  /** Bring an actor into view, even if Find has left it out. @param {string} id */
  reveal = (id) => {
    this.#find("");
    queueMicrotask(() => {
      const name = document.querySelector(`[data-actor="${CSS.escape(id)}"] h3`);
      name?.closest("article")?.scrollIntoView({ block: "nearest" });
      /** @type {HTMLElement | null} */ (name?.querySelector("button") ?? null)?.focus();
    });
  };

  tools() {
    const oninput = (/** @type {any} */ event) => this.#find(event.target.value);
    return (
      this.#context.actors.length > CROWD && [
        h("input.find", {
          type: "search",
          "aria-label": "Find an actor",
          placeholder: "Find…",
          value: this.#search,
          oninput,
        }),
        button("button.small", "Compact", this.toggle, { "aria-pressed": this.compact }),
      ]
    );
  }

  view() {
    const { actors, past } = this.#context;
    return h(
      "div.board",
      { role: "region", "aria-label": "Actors", tabindex: 0, "data-past": Boolean(past) },
      actors.length
        ? this.#actors(actors)
        : h(
            "div.empty",
            {},
            h("h2", {}, "An empty deck"),
            h(
              "p",
              {},
              "Bring heroes and foes aboard with Add, or drop a spreadsheet here. Then invite the players.",
            ),
          ),
    );
  }

  /** @param {string} search */
  #find(search) {
    this.#search = search;
    this.#context.draw();
  }

  /** @param {Actor[]} all */
  #actors(all) {
    const [context, attack] = [this.#context, this.#attack];
    const search = all.length > CROWD ? this.#search.trim().toLowerCase() : "";
    const found = search ? all.filter(({ name }) => name.toLowerCase().includes(search)) : all;
    const { heroes, others } = sides(found);
    // A small cast shares one grid, so that all of it fits on the screen.
    if (all.length <= CROWD)
      return h(
        "div.cards",
        {},
        [...heroes, ...others].map((actor) => card(context, actor, { attack })),
      );
    const sections = () =>
      Object.entries({ Heroes: heroes, "Everyone else": others }).map(([name, actors]) => {
        const cards = actors.map((actor) => card(context, actor, { attack, brief: actor.kind !== "hero" }));
        return (
          cards.length > 0 &&
          h("section.side", { key: name }, h("h2", {}, name), h("div.cards.crowd", {}, cards))
        );
      });
    return [
      search &&
        h(
          "p.hint",
          { role: "status" },
          found.length
            ? `${found.length} of ${all.length}. `
            : `Nobody here is called “${this.#search.trim()}”. `,
          button("button.link", "Show everyone", () => this.#find("")),
        ),
      this.compact ? this.#list([...heroes, ...others], search) : sections(),
    ];
  }

  /** A long list is drawn in parts, so that only those on the screen are laid out. @param {Actor[]} actors @param {string} search */
  #list(actors, search) {
    const [context, attack] = [this.#context, this.#attack];
    const { state } = context;
    const parts = context.memo("parts", [state.actors, state.scene.order, search], () =>
      inParts(inTurnOrder(actors, state.scene.order ?? [])),
    );
    return parts.map((part, index) => {
      const from = [part.length, ...part.map((actor) => row(context, actor, attack))];
      return context.memo(`part ${index}`, from, () =>
        h(
          "div.list-view",
          { key: index },
          runsOfCopies(part).map((group) => this.#group(group)),
        ),
      );
    });
  }

  /** @param {Actor[]} group */
  #group(group) {
    const [context, attack] = [this.#context, this.#attack];
    const rows = group.map((actor) => row(context, actor, attack));
    if (group.length === 1) return rows;
    const name = family(group[0]);
    const standing = group.filter((actor) => !context.isDown(actor)).map(({ id }) => id);
    const onclick = () => attack?.chooseTargets(standing);
    const all =
      attack && !context.past && standing.length > 1 && button("button.link", "Target all", onclick);
    return h(
      "div.copies",
      { key: group[0].id, role: "group", "aria-label": name },
      h("p", {}, h("span.clipped", {}, `${name}: ${standing.length} of ${group.length} standing`), all),
      rows,
    );
  }
}
