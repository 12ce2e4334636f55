// The table in a frame beside the map, put together from the pages' own components.
import { button, h } from "/web/lib/dom.js";
import { askFor, select } from "/web/lib/form.js";
import { recall, remember } from "/web/lib/keyring.js";
import { followTheme } from "/web/lib/theme.js";
import { masthead, upNext, whereWeAre } from "/web/screens/frame.js";
import { showMessage } from "/web/screens/join.js";
import { AttackBar } from "/web/table/attack.js";
import { card } from "/web/table/card.js";
import { TableContext } from "/web/table/context.js";
import { Log } from "/web/table/log.js";
import { holdTapsAtPrompts, openPrompts, promptsView } from "/web/table/prompts.js";
import { UndoButtons } from "/web/table/undo.js";
import { showJoin } from "./join.js";
import { actorOn } from "./map.js";

/**
 * A click in the menu of some tokens.
 * @typedef {{ kind: "attack" | "attacker" | "tie", tokens: { id: string, name: string }[] }} Errand
 */

/**
 * Fill this frame's `#page` with the sign-in form or the table, as the seat has it.
 * @param {import("./seat.js").Seat} seat
 * @returns {(errand: Errand) => void} Carries one out, as soon as the table is there.
 */
export function showPanel(seat) {
  const root = /** @type {HTMLElement} */ (document.getElementById("page"));
  /** @type {Panel | undefined} */
  let panel;
  /** @type {Errand | undefined} */
  let waiting;

  followTheme();
  root.replaceChildren();
  seat.follow({
    seated(table, rules) {
      panel = new Panel(root, table, rules, () => seat.signOut());
      if (waiting) panel.run(waiting);
      waiting = undefined;
    },
    unseated(why) {
      panel = undefined;
      if (why === "signed out") showJoin(root, seat);
      else showMessage(root, "Looking for the table…", "This page keeps trying until the server answers.");
    },
  });
  return (errand) => {
    if (panel) panel.run(errand);
    else waiting = errand;
  };
}

class Panel {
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
    this.#recallAttacker();
    holdTapsAtPrompts(context);
  }

  /** @param {Errand} errand */
  run({ kind, tokens }) {
    const context = this.#context;
    context.close();
    if (kind === "tie") return this.#askForTies(tokens);
    const actors = [...new Set(tokens.flatMap(({ id }) => actorOn(context, id) ?? []))];
    context.error = this.#objection(kind, actors);
    if (context.error) return;
    if (kind === "attacker") this.#attack?.chooseAttacker(actors[0].id);
    else this.#attack?.chooseTargets(actors.map(({ id }) => id));
  }

  /**
   * Why an errand would bring up no attack, since a click must never seem to do nothing.
   * @param {Errand["kind"]} kind @param {import("/web/table/types.js").Actor[]} actors
   */
  #objection(kind, actors) {
    const context = this.#context;
    if (!actors.length) return "That token is not tied to an actor.";
    if (actors.every((actor) => context.isGone(actor))) return `${actors[0].name} is out of the fight.`;
    if (kind === "attacker") return context.plays(actors[0].id) ? "" : "That is not your character.";
    if (context.isGm) return "";
    if (!this.#attack?.attacker) return "You have no character to attack with.";
    return openPrompts(context).length ? "Answer your prompt first, then attack." : "";
  }

  /** @param {Errand["tokens"]} tokens */
  #askForTies(tokens) {
    const context = this.#context;
    /** @param {string} name */
    const namesake = (name) =>
      context.actors.find((actor) => actor.name.toLowerCase() === name.toLowerCase());
    const base = Object.fromEntries(
      tokens.map(({ id, name }) => [id, (actorOn(context, id) ?? namesake(name))?.id ?? null]),
    );
    const fields = () =>
      tokens.map(({ id, name }) =>
        select([id], name, { options: [[null, "Nobody"], ...context.actorOptions()], clears: true }),
      );
    askFor(context, { title: "Tie tokens to actors", verb: "Tie", base, fields }, (ties) =>
      context.table.tie(ties),
    );
  }

  /** A VTT may unload the panel whenever it closes, so the attacker is stored. It holds for that turn. */
  #recallAttacker() {
    const { seat, state } = this.#context.table;
    const kept = recall(`attacker.${seat.id}`);
    if (kept?.attacker && kept.turn === state.scene.turn) this.#attack?.chooseAttacker(kept.attacker);
  }

  #rememberAttacker() {
    const { seat, state } = this.#context.table;
    remember(`attacker.${seat.id}`, { attacker: this.#attack?.attacker?.id, turn: state.scene.turn });
  }

  #view() {
    this.#rememberAttacker(); // each choice is followed by a drawing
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
    const advice = `Right-click a token to ${context.isGm ? "tie it to an actor, or to " : ""}attack it.`;
    return h(
      "div.phone.vtt",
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
        this.#log.justNow(),
        h("div.cards", {}, cards),
        h("section.side", {}, h("h2", {}, "Log"), this.#log.view()),
        h("p.hint", {}, `Signed in as ${seat.name}. `, button("button.link", "Sign out", this.#signOut)),
        h("div.dock", {}, prompts, Boolean(aiming) && attack?.view()),
      ),
    );
  }
}
