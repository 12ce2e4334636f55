import { gameUi } from "../games/index.js";
import { h } from "../lib/dom.js";
import { askFor } from "../lib/form.js";
import { same } from "../lib/same.js";
import { Screen } from "../lib/screen.js";

/**
 * @typedef {import("../games/index.js").Action} Action
 * @typedef {import("../games/index.js").Actor} Actor
 * @typedef {import("../games/index.js").Order} Order
 * @typedef {import("/client/scarlog.js").Table} Table
 */

const NAP = 5000; // milliseconds
const WENT_BACK =
  "The table went back to an earlier point, as after a restore. Some steps that you saw are gone.";
const ON_STREAM = 30_000; // milliseconds for which an overlay shows that, as nobody can dismiss it there

/** One seat's screen at a live table. It is all that a component needs, and it assumes nothing of the page. */
export class Desk extends Screen {
  /** @type {{ seq: number, state: Table["state"] } | undefined} An old moment that the GM is looking at. */
  past;
  /** @type {{ title?: string, credit?: string, effects: Record<string, string>, sample: any[] }} */
  rules = { effects: {}, sample: [] };
  /** @type {Map<string, any>} */
  #kept = new Map();
  #waking = false;

  /** @param {Element} root @param {Table} table A live one. @param {() => import("../lib/dom.js").Child} view */
  constructor(root, table, view) {
    super(root, view);
    this.table = table;
    this.game = gameUi(table.info.rules);
    table.on("change", this.draw);
    table.on("status", this.draw);
    table.on("went_back", () => {
      this.notify(WENT_BACK);
      if (table.seat.role === "spectator") setTimeout(() => this.notify(""), ON_STREAM);
    });
    this.#doubtAfterSleep(root.ownerDocument);
    /** @type {Promise<unknown>} */
    this.rulesKnown = new Promise((resolve) =>
      this.keepLoaded(async () => {
        this.rules = (await table.api.get("/v1/rules"))[table.info.rules];
        resolve(this.rules);
      }),
    );
  }

  get state() {
    return this.past?.state ?? this.table.state;
  }

  /** @returns {Actor[]} */
  get actors() {
    return Object.values(this.state.actors);
  }

  get isGm() {
    return this.table.seat.role === "gm";
  }

  get live() {
    return this.table.status === "live" && !this.#waking;
  }

  /** Whether real dice may be entered from this seat. */
  get ownDice() {
    return this.isGm || this.table.info.player_dice;
  }

  /** The same seat at an earlier moment, to build a form from. @param {Table["state"]} state @returns {Desk} */
  asOf(state) {
    return Object.create(this, { state: { value: state } });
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

  /** @param {Order & { expect?: number }} order */
  async send({ command, ...options }) {
    // A command that waited out a long gap would land on a table that its sender has not seen.
    if (!this.live) throw new Error("Not connected, so nothing was sent. Try again when the table is back.");
    return this.table.send(command, options);
  }

  /** The fields of a command and of its dice. @param {Order} order */
  fieldsOf({ command }) {
    const fields = this.game.forms[command.type]?.(this, command) ?? [];
    return fields.flatMap((field) => {
      if (field.path[0] === "dice") return this.ownDice ? [field] : [];
      return [{ ...field, path: ["command", ...field.path] }];
    });
  }

  /** @param {Action} action */
  ask({ label, command, note }) {
    const title = label.replace("…", "");
    const subject = this.state.actors[command.actor ?? command.target]?.name;
    const ask = { title: subject ? `${subject}: ${title}` : title, verb: title, note, base: { command } };
    askFor(this, { ...ask, fields: (order) => this.fieldsOf(order) }, (order) => this.send(order));
  }

  /** @param {Action[]} actions @param {string} [tag] */
  offer(actions, tag = "button") {
    return actions
      .filter((action) => action.when !== false)
      .map((action) => {
        const { label, command } = action;
        if (label.endsWith("…"))
          return h(tag, { key: label, type: "button", onclick: () => this.ask(action) }, label);
        const from = this.dialog;
        const send = () => this.send({ command }).then(() => from && from === this.dialog && this.close());
        return this.button(tag, label, send, { key: label });
      });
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
    if (this.table.error) return h("p.banner", {}, "This seat has been closed. Ask your GM for a new link.");
    if (!this.live) return h("p.banner", {}, "Reconnecting… What you see may be out of date.");
    const waiting =
      !this.isGm && this.dialog && Object.values(this.state.prompts).some(({ actor }) => this.plays(actor));
    return waiting && h("p.banner", {}, "The table is waiting for you. Close this to answer.");
  }
}
