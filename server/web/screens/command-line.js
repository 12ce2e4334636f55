// The GM's command line: a few letters, a preview, and Enter.
import { h } from "../lib/dom.js";
import { Readings } from "./readings.js";

export const EXAMPLES = [
  ["red n3 cl", "Redclaw hits Ninja 3 with claws"],
  ["red ch,ma 5", "Redclaw hits Chen and Mara for 5"],
  ["n*", "Whoever is the attacker hits every standing Ninja"],
  ["- ch 8", "A trap or a fall hits Chen for 8"],
  ["ch +stun 2", "Chen is stunned for 2 rounds. With a minus, it ends"],
  ["+3 gob", "Three goblins from the library, hidden. Shift+Enter adds them in sight"],
  ["next", "Next turn. Undo, redo and the buttons above the cards work too"],
];

/** @param {string[][]} pairs What to press, and what it does. */
export function keyList(pairs) {
  const terms = pairs.map(([key, what]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, what)]);
  return h("dl.keys", {}, terms);
}

/**
 * @param {import("../table/context.js").TableContext} context @param {import("../table/undo.js").UndoButtons} undo
 * @param {import("../table/attack.js").AttackBar} [attack]
 */
export function openCommandLine(context, undo, attack) {
  const readings = new Readings(context, undo, attack);
  let typed = "";
  /** @type {import("./readings.js").Reading[]} */
  let found = [];
  /** One is chosen for the GM only if no other fits as well. */
  let chosen = -1;
  let reading = Promise.resolve();

  const oninput = (/** @type {any} */ event) => {
    [typed, context.error] = [event.target.value, ""];
    const asked = typed;
    reading = reading.then(async () => {
      if (asked !== typed) return;
      found = (await readings.of(asked).catch(context.fail)) ?? [];
      chosen = found[0] && found[0].rank !== found[1]?.rank ? 0 : -1;
      context.draw();
    });
  };

  /** @param {number | undefined} index @param {boolean} shifted */
  const run = (index, shifted) =>
    context.attempt(async () => {
      await reading;
      const meant = found[index ?? chosen];
      if (!meant)
        throw new Error(
          found.length
            ? "That could mean several things. Type more, or choose with the arrow keys."
            : "Nothing fits that.",
        );
      await meant.run(shifted);
      if (context.dialog?.body === body) context.close();
    });

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (!step) return run(undefined, event.shiftKey);
    chosen = Math.max(0, Math.min(chosen + step, found.length - 1));
    context.draw();
  };

  const body = () => [
    h("input.command", {
      role: "combobox",
      "aria-label": "Command",
      "aria-controls": "readings",
      "aria-expanded": found.length > 0,
      "aria-activedescendant": found[chosen] && `reading-${chosen}`,
      autofocus: true,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      maxlength: 200,
      oninput,
      onkeydown,
    }),
    found.length > 0
      ? h(
          "ul.readings",
          { id: "readings", role: "listbox", "aria-label": "What it would do" },
          found.map(({ label }, index) =>
            h(
              "li",
              {
                id: `reading-${index}`,
                role: "option",
                "aria-selected": index === chosen,
                onclick: () => run(index, false),
              },
              label,
            ),
          ),
        )
      : [typed.trim() && h("p", { role: "status" }, "Nothing fits that yet."), keyList(EXAMPLES)],
  ];
  context.open({ title: "Type a command", body, top: true });
}
