// A player's phone: their own character first, and whatever needs a thumb at the bottom.
import { randomId } from "/client/scarlog.js";
import { button, h } from "../lib/dom.js";
import { AttackBar } from "../table/attack.js";
import { card } from "../table/card.js";
import { Log } from "../table/log.js";
import { holdTapsAtPrompts, promptsView } from "../table/prompts.js";
import { CROWD, masthead, sides, upNext, whereWeAre } from "./frame.js";
import { recordsButton } from "./records.js";

/** @typedef {import("../table/types.js").Actor} Actor */

/** @param {import("../table/context.js").TableContext} context */
export function screenFor(context) {
  const attack = AttackBar.at(context);
  const log = new Log(context);
  /** @type {Set<string>} The sides whose further cards are shown. */
  const unfolded = new Set();
  let aiming = false;

  holdTapsAtPrompts(context, () => {
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([120, 60, 120]); // refused before a touch
  });

  /** In a crowd, the standing come first. @param {string} name @param {Actor[]} actors */
  const side = (name, actors) => {
    if (actors.length > CROWD) actors.sort((a, b) => Number(context.isDown(a)) - Number(context.isDown(b)));
    const draw = (/** @type {Actor} */ actor) => card(context, actor, { brief: true });
    const folded = actors.splice(CROWD); // or the log would be a long way down
    const cards = actors.map(draw);
    const ontoggle = context.update(({ target }) =>
      target.open ? unfolded.add(name) : unfolded.delete(name),
    );
    const rest =
      folded.length > 0 &&
      h(
        "details",
        { ontoggle },
        h("summary", {}, `${folded.length} more`),
        unfolded.has(name) && h("div.cards", {}, folded.map(draw)),
      );
    return (
      cards.length > 0 && h("section.side", { key: name }, h("h2", {}, name), h("div.cards", {}, cards), rest)
    );
  };

  /** @param {Actor[]} able */
  const moves = (able) => {
    const closed = () => {
      aiming = false;
    };
    /** @param {Actor} actor */
    const begin = ({ id, name }) => {
      const onclick = () => {
        aiming = true;
        attack?.chooseAttacker(id);
      };
      return button("button.primary", able.length > 1 ? `${name} attacks` : "Attack", onclick, { key: id });
    };
    const open = aiming && attack?.attacker && able.includes(attack.attacker);
    return [
      open && attack.view({ extra: attack.targetList(), closed }),
      h(
        "div.answers",
        {},
        attack && !open && able.map(begin),
        context.offer(context.offers.scene, "button.gold"),
      ),
    ];
  };

  const makeHero = () => {
    const { table } = context;
    const id = randomId();
    context.ask(
      { label: "Make your hero", command: { type: "add_actor", kind: "hero" } },
      ({ command: { name, sheet } }) => table.api.post(table.path("/hero"), { id, name, sheet }),
    );
  };

  const welcome = () => {
    const { name, claim } = context.table.seat;
    if (claim)
      return h(
        "p.empty",
        { role: "status" },
        `Welcome back, ${name}. The GM has been asked to give you ${context.nameOf(claim)}’s seat.`,
      );
    if (context.offers.new_hero)
      return h("p.empty", {}, button("button.primary", "Make your hero…", makeHero));
    return h("p.empty", {}, `Welcome, ${name}. Your character will appear here when the GM gives you one.`);
  };

  return () => {
    const { info } = context.table;
    const mine = context.actors.filter(({ id }) => context.plays(id));
    const { heroes, others } = sides(context.actors.filter(({ id }) => !context.plays(id)));
    const prompts = promptsView(context, 1);
    const cards = mine.map((actor) => card(context, actor));
    const call = prompts && "The table is waiting for your answer, at the end of the page.";
    document.title = prompts ? `Your move! · ${info.name}` : `${info.name} · Scarlog`;
    return h(
      "div.phone",
      { "data-live": context.live },
      masthead(info.name, recordsButton(context)),
      h(
        "main",
        {},
        h("div.scene", {}, h("h2", {}, whereWeAre(context) || "The table"), upNext(context)),
        mine.length > 0 && h("div.mine", {}, cards),
        (!mine.length || context.offers.new_hero) && welcome(),
        log.justNow(),
        side("Party", heroes),
        side("Everyone else", others),
        h("section.side", {}, h("h2", {}, "Log"), log.view()),
        h(
          "div.dock",
          {},
          h("p.unseen", { role: "alert" }, call),
          prompts ?? moves(mine.filter(({ id }) => context.offers.attackers?.includes(id))),
        ),
      ),
    );
  };
}
