// A spectator's page, which is transparent so that OBS can lay it over a stream.
import { h } from "../lib/dom.js";
import { card } from "../table/card.js";
import { Log } from "../table/log.js";
import { CROWD, sides, whereWeAre } from "./frame.js";

/** @param {import("../table/context.js").TableContext} context */
export function screenFor(context) {
  const log = new Log(context);
  Object.assign(document.documentElement.dataset, { theme: "dark", overlay: "" });

  return () => {
    const { heroes, others } = sides(
      context.actors.filter((actor) => actor.kind === "hero" || !context.isGone(actor)),
    );
    const { turn } = context.state.scene;

    const shown = others.filter(({ id }, index) => index < CROWD || id === turn);
    const latest = log.entries.findLast(({ text }) => text.length)?.text ?? [];
    /** @param {import("../table/types.js").Actor} actor */
    const draw = (actor) => card(context, actor, { brief: true });
    document.title = `${context.table.info.name} · Scarlog`;
    return h(
      "main.overlay",
      { "data-live": context.live },
      h("h1.unseen", {}, context.table.info.name),
      h(
        "section.caption",
        {},
        h("h2", {}, whereWeAre(context) || context.table.info.name),
        latest.slice(0, 4).map((line) => h("p", {}, line)),
      ),
      h(
        "div.others",
        {},
        shown.map(draw),
        others.length > shown.length && h("p.card", {}, `and ${others.length - shown.length} more`),
      ),
      h("div.cards", {}, heroes.map(draw)),
    );
  };
}
