// The GM's screen.
import { h } from "../lib/dom.js";
import { AttackBar } from "../table/attack.js";
import { card } from "../table/card.js";
import { promptsView } from "../table/prompts.js";
import { Timeline } from "../table/timeline.js";
import { UndoButtons } from "../table/undo.js";
import { CROWD, masthead, sides, upNext, whereWeAre } from "./frame.js";
import { Players } from "./players.js";
import { recordsButton } from "./records.js";
import { addRoster, rosterButtons } from "./roster.js";
import { sampleFight } from "./sample.js";

/** @param {import("../table/context.js").TableContext} context @param {URLSearchParams} asked */
export function screenFor(context, asked) {
  const attack = AttackBar.at(context);
  const undo = new UndoButtons(context);
  const timeline = new Timeline(context);
  const players = new Players(context);
  const sample = asked.has("sample") ? sampleFight(context) : () => null;
  let search = "";

  addEventListener("keydown", undo.onkeydown);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    addRoster(context, file);
  });

  /** A small cast shares one grid, so that all of it fits on the screen. */
  const cards = () => {
    const { heroes, others } = sides(context.actors);
    if (context.actors.length <= CROWD)
      return h(
        "div.cards",
        {},
        [...heroes, ...others].map((actor) => card(context, actor, { attack })),
      );
    return Object.entries({ Heroes: heroes, "Everyone else": others }).map(([name, actors]) => {
      const found = actors.filter((actor) => actor.name.toLowerCase().includes(search));
      const drawn = found.map((actor) => card(context, actor, { attack, brief: actor.kind !== "hero" }));
      return (
        found.length > 0 &&
        h("section.side", { key: name }, h("h2", {}, name), h("div.cards.crowd", {}, drawn))
      );
    });
  };
  const oninput = context.update((event) => {
    search = event.target.value.trim().toLowerCase();
  });

  const sceneBar = () =>
    h(
      "div.scene",
      {},
      h("h2", {}, whereWeAre(context) || "The table"),
      context.actors.length > CROWD &&
        h("input", { type: "search", "aria-label": "Find an actor", placeholder: "Find…", oninput }),
      !context.past &&
        h(
          "div.actions",
          {},
          context.offers.scene.map((action) =>
            context.offer([action], action.prominent ? "button.gold" : "button"),
          ),
          rosterButtons(context, () => attack?.targets ?? []),
        ),
      upNext(context),
    );

  const board = () =>
    h(
      "div.board",
      { role: "region", "aria-label": "Actors", tabindex: 0, "data-past": Boolean(context.past) },
      cards(),
      !context.actors.length &&
        h(
          "div.empty",
          {},
          h("h2", {}, "An empty deck"),
          h(
            "p",
            {},
            "Bring heroes and foes aboard with Add, or drop a roster file here. Then invite the players.",
          ),
        ),
    );

  return () => {
    document.title = `${context.table.info.name} · Scarlog`;
    return h(
      "div.gm",
      { "data-live": context.live },
      masthead(context.table.info.name, undo.view(), players.button(), recordsButton(context)),
      h("main", {}, sample(), sceneBar(), board(), h("div.dock", {}, timeline.pastBar() ?? attack?.view())),
      timeline.view(promptsView(context)),
    );
  };
}
