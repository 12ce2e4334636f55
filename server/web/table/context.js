import { button, h } from "../lib/dom.js";
import { formView } from "../lib/form.js";
import { same } from "../lib/same.js";
import { DOUBLE_TAP, Screen } from "../lib/screen.js";
import { CommandForm } from "./command-form.js";
import { Pending } from "./pending.js";

/**
 * @typedef {import("./types.js").Action} Action
 * @typedef {import("./types.js").Actor} Actor
 * @typedef {import("./types.js").Order} Order
 * @typedef {import("/client/scarlog.js").Table} Table
 */

const NO_OFFERS = { seq: -1, scene: [], actors: {}, prompts: {} };
const NAP = 5000; // milliseconds
const WENT_BACK =
  "The table went back to an earlier point, as after a restore. Some steps that you saw are gone.";
const ON_STREAM = 30_000; // milliseconds for which an overlay shows that, as nobody can dismiss it there

/** One seat's screen at a live table. It is all that a component needs, and it assumes nothing of the page. */
export class TableContext extends Screen {
  /** @type {{ seq: number, state: Table["state"] } | undefined} An old moment that the GM is looking at. */
  past;
  /** @type {Map<string, any>} */
  #kept = new Map();
  /** @type {Map<string, { from: unknown[], view: any }>} */
  #drawn = new Map();
  /** @type {((seq: number) => void) | undefined} Where there is a timeline to show a step in. */
  showStep;
  #pending = new Pending(this);
  #othersTurnAt = -Infinity;
  #waking = false;

  /**
   * @param {Element} root @param {Table} table A live one.
   * @param {import("./types.js").Rules} rules @param {() => import("../lib/dom.js").Child} view
   */
  constructor(root, table, rules, view) {
    super(root, view);
    this.table = table;
    this.rules = rules;
    this.layout = rules.screen;
    table.on("change", this.draw);
    table.on("status", this.draw);
    table.on("offers", this.draw);
    table.on("change", ({ prompts }) => this.dialog?.prompt && !prompts[this.dialog.prompt] && this.close());
    let { turn } = table.state.scene;
    table.on("commit", ({ by }) => {
      if (turn !== table.state.scene.turn && by.seat !== table.seat.id)
        this.#othersTurnAt = performance.now();
      turn = table.state.scene.turn;
    });
    table.on("went_back", () => {
      this.notify(WENT_BACK);
      if (table.seat.role === "spectator") setTimeout(() => this.notify(""), ON_STREAM);
    });
    this.#doubtAfterSleep(root.ownerDocument);
  }

  /** What the seat may do now, as the server judges it. @returns {import("./types.js").Offers} */
  get offers() {
    return this.table.offers ?? NO_OFFERS;
  }

  /** @param {string} actor */
  offersOf(actor) {
    return Object.hasOwn(this.offers.actors, actor) ? this.offers.actors[actor] : [];
  }

  get state() {
    return this.past?.state ?? this.table.state;
  }

  /** @returns {Actor[]} */
  get actors() {
    const { actors } = this.state;
    return this.memo("actors", [actors], () => Object.values(actors)).slice();
  }

  get isGm() {
    return this.table.seat.role === "gm";
  }

  get live() {
    return this.table.status === "live" && !this.#waking;
  }

  /** @param {Actor} actor */
  isGone(actor) {
    return actor.conditions.some((name) => this.layout.gone.includes(name));
  }

  /** Whether an actor has an open prompt. @param {string} id */
  isWaitedFor(id) {
    const { prompts } = this.state;
    const waited = () => new Set(Object.values(prompts).map(({ actor }) => actor));
    return this.memo("waited for", [prompts], waited).has(id);
  }

  /** Gone, or fallen. @param {Actor} actor */
  isDown(actor) {
    return this.isGone(actor) || actor.conditions.some((name) => this.layout.fallen.includes(name));
  }

  /** @returns {import("../lib/form.js").Option[]} */
  actorOptions() {
    return this.actors.map(({ id, name }) => [id, name]);
  }

  /** @param {string} id */
  plays(id) {
    return this.isGm || (this.table.seat.role === "player" && this.table.seat.actors.includes(id));
  }

  /** @param {string} id @returns {string} */
  nameOf(id) {
    return this.state.actors[id]?.name ?? "Someone who has left";
  }

  /**
   * A component's own state, which outlives each drawing.
   * @template T @param {string} key @param {() => T} make @returns {T}
   */
  keep(key, make) {
    if (!this.#kept.has(key)) this.#kept.set(key, make());
    return this.#kept.get(key);
  }

  /**
   * What was made last time, unless what it is made from has changed. Then a big table draws no slower.
   * @template T @param {string} key @param {unknown[]} from @param {() => T} make @returns {T}
   */
  memo(key, from, make) {
    let last = this.#drawn.get(key);
    if (!last?.from.every((each, index) => each === from[index])) last = { from, view: make() };
    this.#drawn.set(key, last);
    return last.view;
  }

  /**
   * Read something now and after each reconnection. Returns a way to read it again, one read at a time.
   * @param {() => Promise<unknown>} read
   */
  keepLoaded(read) {
    let [reading, wanted] = [false, false];
    const load = async () => {
      wanted = true;
      if (reading) return;
      reading = true;
      while (wanted && this.table.status === "live") {
        wanted = false;
        await read().catch((error) => {
          if (error.name !== "ScarlogError") reportError(error);
          else if (["unavailable", "rate_limited"].includes(error.code)) setTimeout(load, 2000);
        });
        this.draw();
      }
      reading = false;
    };
    this.table.on("welcome", load);
    queueMicrotask(load);
    return load;
  }

  /** Whatever changes the table calls this first. */
  checkLive() {
    if (!this.live) throw new Error("Not connected, so nothing was sent. Try again when the table is back.");
    if (this.past)
      throw new Error("You are looking at the past, so nothing was changed. Go back to now first.");
  }

  /** @param {import("./pending.js").Sending} sending */
  async send(sending) {
    if (sending.command.type !== "rewind" || !this.live) this.checkLive();
    const ok = await this.#pending.send(sending);
    const unused = (ok.unused_dice ?? []).map(
      ({ actor, purpose, face }) => `${this.nameOf(actor)}’s ${face} for ${purpose.replaceAll("_", " ")}`,
    );
    if (unused.length) this.notify(`Not used, as the rules did not call for it: ${unused.join(", ")}.`);
    return ok;
  }

  /**
   * An action's form, which sends it and closes its dialog.
   * @param {Action} action @param {(order: Order) => Promise<unknown>} [send]
   */
  formFor({ label, command, note }, send = (order) => this.send(order)) {
    const subject = command.actor ? "actor" : command.target && "target"; // which the dialog's title names
    const form = new CommandForm(this, command, {
      wanted: ({ path }) => path[0] === "dice" || path[1] !== subject,
    });
    const dialog = this.dialog;
    /** @type {string | null} */
    let asked = null;
    const submit = async () => {
      const order = await form.settled();
      if (form.confirm && form.confirm !== asked) {
        asked = form.confirm;
        return;
      }
      await send(order).catch(form.blame);
      if (this.dialog === dialog) this.close();
    };
    return () => {
      const question = asked === form.confirm && asked && h("p.banner", { role: "alert" }, asked);
      const content = [note && h("p.hint", {}, note), form.view(), question];
      return form.fields && formView(this, content, question ? "Yes, go ahead" : label, submit);
    };
  }

  /** @param {Action} action @param {(order: Order) => Promise<unknown>} [send] */
  ask(action, send) {
    const { label, command } = action;
    const subject = this.state.actors[command.actor ?? command.target]?.name;
    this.open({
      title: subject ? `${subject}: ${label}` : label,
      body: () => form(),
      prompt: command.prompt,
    });
    const form = this.formFor(action, send ?? (passesTurn(action) ? this.#forThisTurn() : undefined));
  }

  /** Do what an action's button does. @param {Action} action */
  async run(action) {
    if (action.asks) return this.ask(action);
    return passesTurn(action) ? this.#forThisTurn()(action) : this.send({ command: action.command });
  }

  /** @param {Action[]} actions @param {string} [tag] */
  offer(actions, tag = "button") {
    return actions.map((action) => {
      const { label, mark, pressed } = action;
      if (action.asks) return button(tag, `${label}…`, () => this.ask(action), { key: label });
      if (passesTurn(action) && this.isGm) {
        const prepare = () => {
          const send = this.#forThisTurn();
          return (/** @type {boolean} */ follows) => (follows ? this.#forThisTurn() : send)(action);
        };
        return this.repeatable(tag, label, prepare, { key: label });
      }
      const from = this.dialog;
      const send = () => this.run(action).then(() => from && from === this.dialog && this.close());
      const box = mark !== undefined && h("span.box", { "data-mark": mark });
      return this.button(tag, [box, label], send, { key: label, "aria-pressed": pressed });
    });
  }

  /** Sends a command only while it is the turn that is on the screen now. */
  #forThisTurn() {
    const { round, turn } = this.table.state.scene;
    // A tap so soon after somebody else ended a turn was meant for that one.
    const tooSoon = this.isGm && performance.now() - this.#othersTurnAt < DOUBLE_TAP;
    return async (/** @type {Order} */ { command, dice }) => {
      if (tooSoon) throw new Error("That turn has already ended.");
      return this.send({ command, dice, expect_turn: { round, turn } });
    };
  }

  /**
   * All that an actor, or one of its boxes, offers: for a dialog that is about to open, and as long as it is.
   * @param {string} actor @param {{ box?: string, place?: number }} [where] @returns {() => Action[]}
   */
  actionsOf(actor, where) {
    /** @type {Action[]} */
    let actions = [];
    let [wanted, readAt] = [0, -1];
    return () => {
      if (readAt !== this.table.seq) {
        readAt = this.table.seq;
        const turn = ++wanted;
        this.table.api.get(this.table.path("/actions"), { actor, ...where }).then(
          (found) => {
            if (turn === wanted) actions = found;
            this.draw();
          },
          () => {}, // the actor has gone, or the banner says that the server has
        );
      }
      return actions;
    };
  }

  /**
   * A phone that wakes may hold a dead socket, so it is not live until something shows that it missed nothing.
   * @param {Document} page
   */
  #doubtAfterSleep(page) {
    const { table } = this;
    let hiddenAt = Infinity;
    const trust = () => {
      this.#waking = false;
      this.draw();
    };
    table.on("change", trust);
    page.addEventListener("visibilitychange", async () => {
      if (page.hidden) hiddenAt = Date.now();
      if (page.hidden || Date.now() - hiddenAt < NAP) return;
      this.#waking = true;
      this.draw();
      while (this.#waking && !table.error) {
        // Not the log, which leaves out a commit that only hid or renamed someone.
        const now = await table.api.get(table.path("/state")).catch(() => null);
        if (now && same(now.state, table.state)) trust();
        else await new Promise((resolve) => setTimeout(resolve, 1000));
      }
    });
  }

  /** @override */
  alerts() {
    if (this.table.error)
      return (
        this.table.seat.role !== "spectator" &&
        h("p.banner", {}, "This seat has been closed. Ask your GM for a new link.")
      );
    const mine = Object.values(this.state.prompts).some(({ actor }) => this.plays(actor));
    const waiting = mine && !this.isGm && this.dialog && !this.dialog.prompt;
    return [
      this.#pending.view(),
      !this.live && h("p.banner", {}, "Reconnecting… What you see may be out of date."),
      this.live && waiting && h("p.banner", {}, "The table is waiting for you. Close this to answer."),
    ];
  }
}

/** @param {Action} action */
function passesTurn({ command }) {
  return ["next_turn", "next_round"].includes(command.type);
}
