// "Correct this": change or strike an old step, see what would follow, then apply it.
import { h } from "../lib/dom.js";
import { Form, formView } from "../lib/form.js";
import { same } from "../lib/same.js";
import { sentence, title } from "../lib/words.js";
import { conditions, gauge } from "./card.js";
import { die } from "./fields.js";
import { isJump, story } from "./log.js";

/**
 * @typedef {import("./desk.js").Desk} Desk
 * @typedef {import("../games/index.js").Order} Order
 * @typedef {import("/client/scarlog.js").DryRun} DryRun
 */

/**
 * @typedef {{ actor: string, purpose: string, face: number, sides?: number }} Die
 * @typedef {{ command: Order["command"], dice?: Die[], text: string[] }} Step
 */

/** @param {Desk} desk @param {number} seq */
export function openCorrection(desk, seq) {
  const { table } = desk;
  /** @type {{ step: Step, then: Desk, form: Form, unedited: string } | undefined} */
  let loaded;
  let [strike, notice] = [false, "Reading the step…"];
  /** @type {{ order: Order, outcome?: DryRun, flaw?: string } | undefined} */
  let preview;

  /** Read the step as it stands, and the table as it was just before. @param {string} [changedBy] */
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
    const then = desk.asOf((await table.api.get(table.path("/state"), { before: seq })).state);
    if (loaded && same([loaded.step.command, loaded.step.dice], [step.command, step.dice])) {
      Object.assign(loaded, { step, then });
      return;
    }
    // Edits were made against the old version, so to keep them would undo the new one unseen.
    notice = loaded ? `${changedBy} has just changed this step. You are now looking at their version.` : "";
    const fields = (/** @type {Order} */ order) => fieldsOf(loaded?.then ?? then, step, order);
    const form = new Form({ command: step.command }, fields, () => refresh());
    [loaded, strike] = [{ step, then, form, unedited: "" }, false];
    loaded.unedited = JSON.stringify(form.value.command);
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
    desk.draw();
    latest = latest.then(async () => {
      await first?.().catch((error) => {
        [loaded, notice] = [undefined, sentence(error)];
      });
      const order = amendment();
      if (!order) preview = undefined;
      else if (turn === asked) {
        const answer = await table.send(order.command, { dice: order.dice, dry_run: true }).then(
          (outcome) => ({ outcome }),
          (error) => ({ flaw: sentence(error) }),
        );
        preview = { order, ...answer };
      }
      desk.draw();
    });
  };
  // What is applied is what was shown: the preview follows the table, and `expect` covers the gap.
  /** @param {() => Promise<void>} [first] */
  const follow = (first) => {
    if (desk.dialog?.body === body) refresh(first);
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
    await desk.send({ ...preview.order, expect: preview.outcome.seq });
    desk.close();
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
        h(
          "label.tick",
          {},
          h("input", { type: "checkbox", checked: strike, onchange: toggle }),
          "Strike it: this never happened",
        ),
        // A key of its own, or a field that has the focus would keep what was typed into the old version.
        !strike && h("div", { key: JSON.stringify([step.command, step.dice]) }, form.view()),
      ),
      h(
        "section.preview",
        { "aria-label": "What would change", "aria-live": "polite" },
        preview?.flaw && h("p.error", {}, preview.flaw),
        preview?.outcome
          ? outcomeView(desk, preview.outcome)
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
    loaded && formView(desk, editor(loaded), "Apply the correction", apply),
  ];
  desk.open({ title: `Correct step ${seq}`, body, wide: true });
  refresh(load);
}

/**
 * The command's fields, then a field for each die that the step rolled or that the edited command could.
 * @param {Desk} then @param {Step} step @param {Order} order
 */
function fieldsOf(then, step, order) {
  const fields = then.fieldsOf(order);
  const offered = fields.filter(({ path, when }) => path[0] === "dice" && when !== false);
  const wanted = offered.map(({ path: [, actor, purpose] }) => ({ actor, purpose, face: undefined }));
  /** @param {Order["command"]} command @param {string} actor */
  const names = (command, actor) => Object.values(command).flat().includes(actor);
  const rolled = (step.dice ?? []).filter(({ actor, purpose, sides = 20 }) => {
    const writtenOut = names(step.command, actor) && !names(order.command, actor);
    return sides === 20 && purpose !== "draw" && !writtenOut;
  });
  const dice = [...rolled, ...wanted]
    .filter(
      (each, index, all) =>
        index === all.findIndex(({ actor, purpose }) => actor === each.actor && purpose === each.purpose),
    )
    .map(({ actor, purpose, face }) =>
      die(actor, purpose, `${then.nameOf(actor)}: ${title(purpose)}`, { initial: face, group: "Dice" }),
    );
  return [...fields.filter(({ path }) => path[0] !== "dice"), ...dice];
}

/** @param {Desk} desk @param {DryRun} outcome */
function outcomeView(desk, { before, changes, text }) {
  /** @param {string} label @param {any} actor */
  const side = (label, actor) =>
    h(
      "div",
      { role: "group", "aria-label": label },
      h("small", {}, label),
      actor ? [gauge(desk, actor), conditions(desk, actor, false)] : h("p", {}, "Not at the table"),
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
