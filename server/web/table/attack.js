// Attacker, target, go.
import { button, h } from "../lib/dom.js";
import { formView } from "../lib/form.js";
import { same } from "../lib/same.js";
import { few } from "../lib/words.js";
import { CommandForm } from "./command-form.js";

/**
 * @typedef {import("./context.js").TableContext} TableContext
 * @typedef {import("./types.js").Actor} Actor
 * @typedef {import("./types.js").Order} Order
 */

export class AttackBar {
  /** @type {string | undefined} */
  #attacker;
  /** @type {string[]} */
  #targets = [];
  /** The targets were just hit. They stay for another blow, but the next choice replaces them. */
  #struck = false;
  /** @type {{ bar: string, command: Order["command"] } | undefined} A hit from More…, and the bar as it left it. */
  #again;
  /** @type {string | undefined} */
  #turn;
  /** Targets in the list. Hundreds would make each tap slow on a phone. */
  #listed = 40;
  #context;
  #attack;

  /** None, for a game that has no attack. @param {TableContext} context */
  static at(context) {
    return context.layout.attack ? new AttackBar(context, context.layout.attack) : undefined;
  }

  /** @param {TableContext} context @param {import("./types.js").Attack} attack */
  constructor(context, attack) {
    this.#context = context;
    this.#attack = attack;
    context.table.on("commit", ({ by }) => this.#followTurn(by.seat === context.table.seat.id));
    context.table.on("change", () => this.#followTurn());
    context.table.on("welcome", () => this.#form().refresh());
    this.#followTurn();
  }

  /** @returns {Actor | undefined} */
  get attacker() {
    const context = this.#context;
    const chosen = this.#attacker !== undefined && context.state.actors[this.#attacker];
    if (chosen && context.plays(chosen.id)) return chosen;
    return context.isGm ? undefined : context.actors.find(({ id }) => context.plays(id));
  }

  get targets() {
    const { actors } = this.#context.state;
    return this.#targets.filter((id) => actors[id] && !this.#context.isGone(actors[id]));
  }

  /** @param {string} id */
  isTarget(id) {
    return this.#targets.includes(id) && !this.#context.isGone(this.#context.state.actors[id]);
  }

  /** @param {string | undefined} id */
  chooseAttacker(id) {
    if (id === this.attacker?.id) return this.#context.draw();
    this.#attacker = id;
    this.chooseTargets(this.#struck ? [] : this.#targets.filter((target) => target !== id));
  }

  /** @param {string[]} ids */
  chooseTargets(ids) {
    [this.#targets, this.#struck, this.#again] = [ids, false, undefined];
    this.#context.draw();
  }

  /** Whether a field is on the bar itself. @param {{ path: string[] }} field */
  isQuick = ({ path }) => path[0] === "command" && this.#attack.quick.includes(path[1]);

  /** Aim and hit at once. @param {Order} order @param {string[]} targets */
  async strike(order, targets) {
    this.chooseAttacker(order.command.attacker);
    this.chooseTargets(targets);
    await this.#hitAndRemember(order);
  }

  /** The buttons on an actor's card. @param {Actor} actor */
  pickers(actor) {
    if (this.#context.isGone(actor)) return null;
    const { id, name } = actor;
    const props = { "aria-label": `Attacker: ${name}`, "aria-pressed": this.attacker?.id === id };
    const choose = () => this.chooseAttacker(id);
    const attacker = button("button.attacker", h("span", {}, "Attacker"), choose, props);
    return h("div.pickers", {}, this.#context.plays(id) && attacker, this.#targetButton(actor, "Target"));
  }

  /** Every possible target in one place, for a screen whose cards have no pickers. Foes come first. */
  targetList() {
    const standing = this.#context.actors.filter(
      (actor) => !this.#context.isGone(actor) && actor !== this.attacker,
    );
    /** @param {Actor} actor */
    const rank = (actor) => (actor.kind === "hero" ? 2 : Number(this.#context.isDown(actor)));
    const buttons = standing
      .sort((a, b) => rank(a) - rank(b))
      .splice(0, this.#listed)
      .map((actor) => this.#targetButton(actor, actor.name));
    const onclick = this.#context.update(() => {
      this.#listed = Infinity;
    });
    const more = standing.length > 0 && button("button", `${standing.length} more…`, onclick);
    return h("div.pickers.aim", {}, buttons, more);
  }

  /** @param {Actor} actor @param {string} label */
  #targetButton({ id, name }, label) {
    const aimedAt = this.isTarget(id);
    const onclick = (/** @type {any} */ event) => {
      if (this.#attack.number) event.target.ownerDocument.querySelector(".attack [type=number]")?.focus();
      const others = this.#struck ? [] : this.targets.filter((target) => target !== id);
      this.chooseTargets(aimedAt && !this.#struck ? others : [...others, id]);
    };
    return button("button.target", h("span", {}, label), onclick, {
      key: id,
      "aria-label": `Target: ${name}`,
      "aria-pressed": aimedAt,
    });
  }

  /** @param {{ extra?: import("../lib/dom.js").Child, closed?: () => void }} [options]
   * `closed` is called after a hit, or when the attack is cleared. */
  view({ extra, closed } = {}) {
    const context = this.#context;
    const { attacker, targets } = this;
    const form = this.#form();
    const hit = async (fields = {}) => {
      await form.settled();
      for (const [name, value] of Object.entries(fields)) form.edit(["command", name], value);
      const order = await form.settled();
      const again = this.#again?.bar === JSON.stringify(order) && { command: this.#again.command };
      return this.#hit(again || order).then(closed, form.blame);
    };
    const clear = () => {
      this.#attacker = undefined;
      this.chooseTargets([]);
      closed?.();
    };
    const ready = targets.length > 0;
    const who = h(
      "p.who",
      {},
      attacker ? h("b", {}, attacker.name) : h("i", {}, ready ? "No attacker" : "Tap an attacker"),
      h("span.arrow", { role: "img", "aria-label": "against" }),
      ready ? h("b", {}, few(targets.map((id) => context.nameOf(id)))) : h("i", {}, "tap a target"),
      (attacker || ready) && button("button.close", null, clear, { "aria-label": "Clear the attack" }),
    );
    const { number, opposite } = this.#attack;
    const oppose = async () => {
      const amount = number && { [number]: (await form.settled()).command[number] };
      await context
        .send({ command: { type: String(opposite?.[1]), targets, by: attacker?.id, ...amount } })
        .catch(form.blame);
      this.#struck = true;
      closed?.();
    };
    const more = async () => this.#askForMore((await form.settled()).command, closed);
    const go = h(
      "div.go",
      {},
      opposite && context.button("button", opposite[0], oppose, { off: !ready }),
      button("button", "More…", () => context.attempt(more), { disabled: !ready }),
      h(
        "button.primary",
        { "aria-disabled": !ready || context.busy, "data-off": !ready },
        this.#struck && ready ? "Hit again" : "Hit",
      ),
    );
    const [field, values] = this.#attack.shortcuts ?? [];
    const shortcuts =
      field &&
      h(
        "div.shortcuts",
        { role: "group", "aria-label": `Hit for a few ${field}` },
        h("small", {}, "Hit for"),
        values?.map((value) =>
          context.button("button", value, () => hit({ [field]: value }), {
            "aria-label": `Hit for ${value}`,
          }),
        ),
      );
    return h(
      "section.attack",
      { "aria-label": "Attack", "data-ready": ready },
      formView(context, [who, extra, shortcuts, form.view(), go], null, hit),
    );
  }

  /** Each attacker keeps the attack that it last made. One that has made none follows its sheet. */
  #form() {
    const context = this.#context;
    const [command, sheet] = [{ type: this.#attack.type, attacker: this.attacker?.id }, this.attacker?.sheet];
    const fresh = () => new CommandForm(context, command, { wanted: this.isQuick, opening: true });
    const kept = context.keep(JSON.stringify(command), () => ({ sheet, form: fresh() }));
    if (!same(kept.sheet, sheet)) {
      if (kept.form.isEdited) kept.form.refresh(true);
      else kept.form = fresh();
      [kept.sheet, this.#again] = [sheet, undefined];
    }
    return kept.form;
  }

  /** @param {Order["command"]} command @param {string[]} targets */
  #aim(command, targets) {
    return this.#context.layout.one_target
      ? targets.map((target) => ({ ...command, target }))
      : [{ ...command, targets }];
  }

  /** @param {Order} order */
  async #hit({ command, dice }) {
    const { targets } = this;
    if (!targets.length) throw new Error("Choose a target first.");
    for (const [done, aimed] of this.#aim(command, targets).entries()) {
      await this.#context.send({ command: aimed, dice }).catch((error) => {
        if (done) this.chooseTargets(targets.slice(done)); // so that trying again hits nobody twice
        throw error;
      });
    }
    this.#struck = true;
  }

  /** The bar then shows as much of it as it can, and Hit again repeats all of it. @param {Order} order */
  async #hitAndRemember(order) {
    const form = this.#form();
    await this.#hit(order);
    await form.settled();
    for (const name of this.#attack.quick) form.edit(["command", name], order.command[name]);
    this.#again = { bar: JSON.stringify(await form.settled()), command: order.command };
  }

  /** @param {Order["command"]} chosen @param {() => void} [closed] */
  #askForMore(chosen, closed) {
    const context = this.#context;
    const wanted = (/** @type {{ path: string[] }} */ { path }) =>
      path[0] === "dice" || !["attacker", "target", "targets"].includes(path[1]);
    const form = new CommandForm(context, this.#aim(chosen, this.targets)[0], { wanted });
    const hit = async () => {
      await this.#hitAndRemember(await form.settled()).catch(form.blame);
      context.close();
      closed?.();
    };
    const title = `Attack ${few(this.targets.map((id) => context.nameOf(id)))}`;
    context.open({ title, body: () => form.fields && formView(context, form.view(), "Hit", hit) });
  }

  /** Whoever's turn it is attacks next. Only if someone else passed the turn does a half-made attack stay. */
  #followTurn(passedHere = false) {
    const { turn } = this.#context.table.state.scene;
    const free = passedHere || this.#struck || !this.targets.length;
    if (turn && turn !== this.#turn && free && this.#context.plays(turn)) {
      this.#attacker = turn;
      this.chooseTargets([]);
    }
    this.#turn = turn;
  }
}
