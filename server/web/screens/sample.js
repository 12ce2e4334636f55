// The sample fight, played one captioned step at a time.
import { button, h } from "../lib/dom.js";

/** Returns its view, which is empty once the GM plays a step of their own. @param {import("../table/context.js").TableContext} context */
export function sampleFight(context) {
  const { table } = context;
  let played = 0;
  let dismissed = table.seq > 0;
  const step = async () => {
    const { command, dice } = context.rules.sample[played++];
    await context.send({ command, dice, expect: played - 1 });
  };
  /** @param {(beat: any) => boolean} wanted */
  const playWhile = async (wanted) => {
    while (played < context.rules.sample.length && wanted(context.rules.sample[played])) await step();
  };
  const dismiss = context.update(() => {
    dismissed = true;
  });
  if (!dismissed) context.attempt(() => playWhile((beat) => !beat.caption));

  return () => {
    if (dismissed || !played || table.seq > played) return null;
    const beat = context.rules.sample[played];
    return h(
      "section.sample",
      { "aria-label": "Sample fight" },
      h(
        "p",
        { role: "status" },
        h("b", {}, beat ? "Next: " : "Your turn. "),
        beat ? beat.caption : "Tap Attacker on one card and Target on another, then Hit.",
      ),
      beat && [
        context.button("button", "Play the rest", () => playWhile(() => true)),
        context.button("button.primary", "Play it", step),
      ],
      button("button.close", null, dismiss, { "aria-label": "Close the sample" }),
    );
  };
}
