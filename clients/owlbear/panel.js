// The table in the popover, put together from the pages' own components.
import OBR from "@owlbear-rodeo/sdk";
import { h } from "/web/lib/dom.js";
import { askFor, select } from "/web/lib/form.js";
import { masthead, upNext, whereWeAre } from "/web/screens/frame.js";
import { AttackBar } from "/web/table/attack.js";
import { card } from "/web/table/card.js";
import { TableContext } from "/web/table/context.js";
import { Log, story } from "/web/table/log.js";
import { openPrompts, promptsView } from "/web/table/prompts.js";
import { UndoButtons } from "/web/table/undo.js";
import { fileTies, tiedTokens } from "./ties.js";

export class Panel {
  #context;
  #attack;
  #undo;
  #log;
  #signOut;

  /** @param {Element} root @param {import("/client/scarlog.js").Table} table
   * @param {import("/web/table/types.js").Rules} rules @param {() => void} signOut */
  constructor(root, table, rules, signOut) {
    const context = new TableContext(root, table, rules, () => this.#view());
    this.#context = context;
    this.#attack = table.seat.role === "spectator" ? undefined : AttackBar.at(context);
    this.#undo = context.isGm ? new UndoButtons(context) : undefined;
    root.ownerDocument.onkeydown = this.#undo?.onkeydown ?? null;
    this.#log = new Log(context);
    this.#signOut = signOut;
    /** @type {string | undefined} */
    let asked;
    table.on("change", () => {
      const id = openPrompts(context)[0]?.id;
      if (id && id !== asked && !context.isGm) context.holdTaps();
      asked = id;
    });
  }

  /** @param {import("./errands.js").Errand} errand */
  async run({ kind, tokens: ids }) {
    const context = this.#context;
    const tokens = await OBR.scene.items.getItems(ids);
    const actors = [...new Set(tiedTokens(context, tokens).map(({ actor }) => actor.id))];
    context.close();
    if (kind === "tie") this.#askForTies(tokens);
    else if (!actors.length) context.error = "That token is not tied to an actor.";
    else if (kind === "attacker" && !context.plays(actors[0])) context.error = "That is not your character.";
    else if (kind === "attacker") this.#attack?.chooseAttacker(actors[0]);
    else if (!context.isGm && !this.#attack?.attacker)
      context.error = "You have no character to attack with.";
    else this.#attack?.chooseTargets(actors);
  }

  /** @param {import("@owlbear-rodeo/sdk").Item[]} tokens */
  #askForTies(tokens) {
    const context = this.#context;
    const tied = new Map(tiedTokens(context, tokens).map(({ token, actor }) => [token.id, actor]));
    /** @param {string} name */
    const namesake = (name) =>
      context.actors.find((actor) => actor.name.toLowerCase() === name.toLowerCase());
    const base = Object.fromEntries(
      tokens.map(({ id, name }) => [id, (tied.get(id) ?? namesake(name))?.id ?? null]),
    );
    const fields = () =>
      tokens.map(({ id, name }) =>
        select([id], name, { options: [[null, "Nobody"], ...context.actorOptions()], clears: true }),
      );
    const note = "A hidden actor's tie stays in this browser until players can see the actor.";
    askFor(context, { title: "Tie tokens to actors", verb: "Tie", note, base, fields }, (ties) =>
      fileTies(context, ties),
    );
  }

  #view() {
    const context = this.#context;
    const attack = this.#attack;
    const { info, seat } = context.table;
    const own = (/** @type {{ id: string }} */ { id }) => Number(context.plays(id));
    const cards = context.actors
      .sort((a, b) => own(b) - own(a))
      .map((actor) => card(context, actor, { attack: context.isGm ? attack : undefined, brief: true }));
    const prompts = promptsView(context, 1);
    // A player must answer before acting, but the GM plays on.
    const aiming = context.isGm
      ? attack?.attacker || attack?.targets.length
      : !prompts && attack?.targets.length;
    const latest = this.#log.entries.findLast(({ text }) => text.length);
    const advice = `Right-click a token to ${context.isGm ? "tie it to an actor, or to " : ""}attack it.`;
    return h(
      "div.phone.owlbear",
      { "data-live": context.live },
      masthead(info.name, this.#undo?.view()),
      h(
        "main",
        {},
        h(
          "div.scene",
          {},
          h("h2", {}, whereWeAre(context) || "The table"),
          context.offer(context.offers.scene, "button.small"),
          upNext(context),
        ),
        attack && h("p.hint", {}, advice),
        latest && h("section.latest", { "aria-label": "Just now" }, story(latest.text)),
        h("div.cards", {}, cards),
        h("section.side", {}, h("h2", {}, "Log"), this.#log.view()),
        h(
          "p.hint",
          {},
          `Signed in as ${seat.name}. `,
          h("button.link", { type: "button", onclick: this.#signOut }, "Sign out"),
        ),
        h("div.dock", {}, prompts, Boolean(aiming) && attack?.view()),
      ),
    );
  }
}
