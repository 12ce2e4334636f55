// "Correct this": change or strike an old step, see what would follow, then apply it.
import { h } from "../lib/dom.js";
import { formView, tick } from "../lib/form.js";
import { same } from "../lib/same.js";
import { sentence } from "../lib/words.js";
import { conditions, gauge } from "./card.js";
import { CommandForm } from "./command-form.js";
import { isJump, story } from "./log.js";

/**
 * @typedef {import("./context.js").TableContext} TableContext
 * @typedef {import("./types.js").Order} Order
 * @typedef {import("/client/scarlog.js").DryRun} DryRun
 */

/**
 * @typedef {{ actor: string, purpose: string, face: number, sides?: number }} Die
 * @typedef {{ command: Order["command"], dice?: Die[], text: string[] }} Step
 */

/** @param {TableContext} context @param {number} seq */
export function openCorrection(context, seq) {
  const { table } = context;
  /** @type {{ step: Step, form: CommandForm, unedited: string } | undefined} */
  let loaded;
  let [strike, notice] = [false, "Reading the step…"];
  /** @type {{ order: Order, outcome?: DryRun, flaw?: string } | undefined} */
  let preview;

  /** Read the step as it stands. Its form is of the table as it was just before. @param {string} [changedBy] */
  const load = async (changedBy = "Someone") => {
    const [entry] = (await table.api.get(table.path("/audit"), { before: seq + 1, limit: 1 })).commits;
    if (!entry.amendable) {
      [loaded, notice] = [
        undefined,
        `${changedBy} has taken this step back, so it can no longer be corrected.`,
      ];
      return;
    }
    /** @type {Step} */
    const step = entry.now ?? entry;
    if (loaded && same([loaded.step.command, loaded.step.dice], [step.command, step.dice])) {
      loaded.step = step;
      return loaded.form.refresh(true);
    }
    // Edits were made against the old version, so to keep them would undo the new one unseen.
    const form = new CommandForm(context, step.command, { step: seq, changed: () => refresh() });
    const unedited = JSON.stringify((await form.settled()).command);
    notice = loaded ? `${changedBy} has just changed this step. You are now looking at their version.` : "";
    [loaded, strike] = [{ step, form, unedited }, false];
  };

  /** @returns {Order | undefined} */
  const amendment = () => {
    if (!loaded) return undefined;
    if (strike) return { command: { type: "amend", seq, strike } };
    const { command, dice } = loaded.form.value;
    const edited = JSON.stringify(command) !== loaded.unedited;
    return edited || dice
      ? { command: { type: "amend", seq, command: edited ? command : undefined }, dice }
      : undefined;
  };

  let latest = Promise.resolve();
  let asked = 0;
  /** @param {() => Promise<void>} [first] */
  const refresh = (first) => {
    const turn = ++asked;
    context.draw();
    latest = latest.then(async () => {
      await first?.().catch((error) => {
        [loaded, notice] = [undefined, sentence(error)];
      });
      await loaded?.form.settled().catch(() => {}); // the dry run then says what is wrong
      const order = amendment();
      if (!order) preview = undefined;
      else if (turn === asked) {
        const answer = await table.send(order.command, { dice: order.dice, dry_run: true }).then(
          (outcome) => ({ outcome }),
          (error) => ({
            flaw: sentence(
              error,
              (name) => loaded?.form.shownFields().find(({ path }) => path.at(-1) === name)?.label,
            ),
          }),
        );
        preview = { order, ...answer };
      }
      context.draw();
    });
  };
  // What is applied is what was shown: the preview follows the table, and `expect` covers the gap.
  /** @param {() => Promise<void>} [first] */
  const follow = (first) => {
    if (context.dialog?.body === body) refresh(first);
    else for (const stop of subscriptions) stop();
  };
  const subscriptions = [
    table.on("commit", (commit) => follow(isJump(commit) ? () => load(commit.by.name) : undefined)),
    table.on("welcome", () => follow(load)),
  ];

  const apply = async () => {
    const form = loaded?.form;
    await latest;
    if (loaded?.form !== form) return; // the notice says why
    if (!preview?.outcome) throw new Error(preview?.flaw ?? "Change something, or strike the step.");
    await context.send({ ...preview.order, expect: preview.outcome.seq });
    context.close();
  };
  const toggle = () => {
    strike = !strike;
    refresh();
  };
  /** @param {NonNullable<typeof loaded>} loaded */
  const editor = ({ step, form }) =>
    h(
      "div.correction",
      {},
      h(
        "div",
        {},
        h("blockquote", {}, story(step.text, strike)),
        tick("Strike it: this never happened", { checked: strike, onchange: toggle }),
        // A key of its own, or a field that has the focus would keep what was typed into the old version.
        !strike && h("div", { key: JSON.stringify([step.command, step.dice]) }, form.view()),
      ),
      h(
        "section.preview",
        { "aria-label": "What would change", "aria-live": "polite" },
        preview?.flaw && h("p.error", {}, preview.flaw),
        preview?.outcome
          ? outcomeView(context, preview.outcome)
          : h(
              "p.hint",
              {},
              "Change anything here to see what would follow. Later steps are played again with the same dice.",
            ),
      ),
    );
  /** @returns {import("../lib/dom.js").Child} */
  const body = () => [
    notice && h(loaded ? "p.banner" : "p.hint", { role: "status" }, notice),
    loaded && formView(context, editor(loaded), "Apply the correction", apply),
  ];
  context.open({ title: `Correct step ${seq}`, body, wide: true });
  refresh(load);
}

/** @param {TableContext} context @param {DryRun} outcome */
function outcomeView(context, { before, changes, text }) {
  /** @param {string} label @param {any} actor */
  const side = (label, actor) =>
    h(
      "div",
      { role: "group", "aria-label": label },
      h("small", {}, label),
      actor ? [gauge(context, actor), conditions(context, actor, false)] : h("p", {}, "Not at the table"),
    );
  const changed = Object.entries(changes.actors ?? {}).map(([id, after]) =>
    h(
      "div.change",
      { key: id },
      h("h3", {}, (after ?? before[id]).name),
      side("Before", before[id]),
      side("After", after),
    ),
  );
  return [
    changed.length ? changed : h("p", {}, "No sheet would change."),
    h(
      "div.story",
      {},
      text.slice(1).map((line) => h("p", {}, line)),
    ),
  ];
}
