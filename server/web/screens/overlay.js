// A spectator's page, which is transparent so that OBS can lay it over a stream. OBS 30 is Chromium 103.
import { h } from "../lib/dom.js";
import { row } from "../table/card.js";
import { Log } from "../table/log.js";
import { sides, whereWeAre } from "./frame.js";

/** @typedef {import("../table/types.js").Actor} Actor */

// As many as fit on 800 by 600.
const MOST = { heroes: 9, others: 8 };
const CAPTION = 360; // characters

/** A long step loses its middle, since its result comes last. @param {string[]} text */
function caption([first, ...rest]) {
  let room = CAPTION - (first?.length ?? 0);
  const from = rest.findLastIndex((line, index) => {
    room -= line.length;
    return room < 0 && index < rest.length - 1;
  });
  return [first, from >= 0 && "…", rest.slice(from + 1).join(" ")].map((line) => line && h("p", {}, line));
}

/** @param {import("../table/context.js").TableContext} context */
export function screenFor(context) {
  const log = new Log(context);
  Object.assign(document.documentElement.dataset, { theme: "dark", overlay: "" });

  /** Whoever's turn it is, then the standing, then the fallen. @param {string} tag @param {Actor[]} actors @param {number} most */
  const side = (tag, actors, most) => {
    const rank = (/** @type {Actor} */ actor) =>
      actor.id === context.state.scene.turn ? 0 : context.isDown(actor) ? 2 : 1;
    const kept = new Set(
      [...actors].sort((a, b) => rank(a) - rank(b)).slice(0, actors.length > most ? most - 1 : most),
    );
    const shown = actors
      .filter((actor) => kept.has(actor))
      .sort((a, b) => Number(context.isDown(a)) - Number(context.isDown(b)));
    const more = actors.length - shown.length;
    return h(
      tag,
      {},
      shown.map((actor) => row(context, actor)),
      more > 0 && h("p.line", {}, `and ${more} more`),
    );
  };

  return () => {
    if (context.table.error) return null; // revoked, so nothing may stay on the stream
    const { heroes, others } = sides(
      context.actors.filter((actor) => actor.kind === "hero" || !context.isGone(actor)),
    );
    document.title = `${context.table.info.name} · Scarlog`;
    return h(
      "main.overlay",
      { "data-live": context.live },
      h("h1.unseen", {}, context.table.info.name),
      h(
        "section.caption",
        {},
        h("h2", {}, whereWeAre(context) || context.table.info.name),
        caption(log.latest?.text ?? []),
      ),
      side("div.others", others, MOST.others),
      side("div.party", heroes, MOST.heroes),
    );
  };
}
