// The GM's screen.
import { button, h } from "../lib/dom.js";
import { AttackBar } from "../table/attack.js";
import { promptsView } from "../table/prompts.js";
import { Timeline } from "../table/timeline.js";
import { UndoButtons } from "../table/undo.js";
import { Board } from "./board.js";
import { openCommandLine } from "./command-line.js";
import { masthead, upNext, whereWeAre } from "./frame.js";
import { listenForKeys } from "./keys.js";
import { openLibrary } from "./library.js";
import { Players } from "./players.js";
import { recordsButton } from "./records.js";
import { acceptSpreadsheets, rosterButtons } from "./roster.js";
import { sampleFight } from "./sample.js";

/** @param {import("../table/context.js").TableContext} context @param {URLSearchParams} asked */
export function screenFor(context, asked) {
  const attack = AttackBar.at(context);
  const board = new Board(context, attack);
  const undo = new UndoButtons(context);
  const timeline = new Timeline(context);
  const players = new Players(context);
  const sample = asked.has("sample") ? sampleFight(context) : () => null;
  const commandLine = () => openCommandLine(context, undo, attack);
  const library = () => openLibrary(context, attack?.targets);
  /** @param {string} selector */
  const focus = (selector) => () =>
    /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();

  addEventListener("keydown", undo.onkeydown);
  acceptSpreadsheets(context);
  listenForKeys(context, {
    "/": ["Type a command", commandLine],
    l: ["Open the library", library],
    f: ["Find an actor", focus(".find")],
    t: ["Search the timeline", focus(".timeline [type=search]")],
    p: ["Go to the prompts", focus(".prompt .primary")],
    c: ["Switch between cards and the compact list", board.toggle],
  });

  const sceneBar = () =>
    h(
      "div.scene",
      {},
      h("h2", {}, whereWeAre(context) || "The table"),
      !context.past &&
        h(
          "div.actions",
          {},
          context.offers.scene.map((action) =>
            context.offer([action], action.prominent ? "button.gold" : "button"),
          ),
          rosterButtons(context, attack),
        ),
      h("div.tools", {}, upNext(context, board.reveal), board.tools()),
    );

  return () => {
    document.title = `${context.table.info.name} · Scarlog`;
    return h(
      "div.gm",
      { "data-live": context.live },
      masthead(
        context.table.info.name,
        undo.view(),
        button("button", "Type…", commandLine, {
          "aria-keyshortcuts": "/",
          title: "Press / to type, or ? for all keys",
        }),
        button("button", "Library", library, { "aria-keyshortcuts": "L" }),
        players.button(),
        recordsButton(context),
      ),
      h(
        "main",
        {},
        players.claims(),
        sample(),
        sceneBar(),
        board.view(),
        h("div.dock", {}, timeline.pastBar() ?? attack?.view()),
      ),
      timeline.view(promptsView(context)),
    );
  };
}
