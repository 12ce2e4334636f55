// The GM's log, with a scrubber that shows any past moment.
import { button, h } from "../lib/dom.js";
import { openCorrection } from "./correction.js";
import { Log } from "./log.js";

export class Timeline {
  /** @type {number | undefined} Where the scrubber is, which the board may not have reached yet. */
  #wanted;
  #typed = "";
  #context;
  #log;
  #load;

  /** @param {import("./context.js").TableContext} context A GM's. */
  constructor(context) {
    const { table } = context;
    this.#context = context;
    this.#log = new Log(context);
    context.showStep = (seq) => {
      this.#log.filter({});
      this.look(seq);
    };
    this.#load = context.keepLoaded(async () => {
      if (this.#wanted === undefined) return;
      this.#log.show(this.#wanted);
      const moment = await table.api.get(table.path("/state"), { seq: this.#wanted });
      if (this.#wanted !== undefined) context.past = moment;
    });
  }

  /** @param {number} [seq] The present, if left out. */
  look(seq) {
    const context = this.#context;
    this.#wanted = seq === undefined || seq >= context.table.seq ? undefined : seq;
    if (this.#wanted === undefined) {
      context.past = undefined;
      this.#log.show();
    } else this.#load();
    context.draw();
  }

  #backToNow = () => {
    this.#typed = "";
    if (this.#log.isFiltered) this.#log.filter({});
    this.look();
  };

  #filters() {
    const log = this.#log;
    const oninput = (/** @type {any} */ event) => {
      this.#typed = event.target.value;
      log.filter({ ...log.filters, text: this.#typed.trim() || undefined });
    };
    const onchange = (/** @type {any} */ event) =>
      log.filter({ ...log.filters, actor: event.target.value || undefined });
    const { actors } = this.#context;
    const chooser = this.#context.memo(
      "timeline's actors",
      [log.filters.actor, actors.map(({ id, name }) => id + name).join()],
      () =>
        h(
          "select",
          { "aria-label": "Whose steps", value: log.filters.actor ?? "", onchange },
          [{ id: "", name: "Everyone" }, ...actors].map(({ id, name }) =>
            h("option", { key: id, value: id }, name),
          ),
        ),
    );
    const value = log.filters.text ? this.#typed : "";
    return h(
      "div.filters",
      {},
      h("input", {
        type: "search",
        "aria-label": "Search the timeline",
        placeholder: "Search…",
        maxlength: 200,
        value,
        oninput,
      }),
      chooser,
    );
  }

  /** Takes the attack bar's place while the board shows the past. */
  pastBar() {
    const context = this.#context;
    if (!context.past) return null;
    const { seq } = context.past;
    const rewind = () =>
      context
        .send({ command: { type: "rewind", to: seq }, expect: context.table.seq })
        .then(() => this.look());
    return h(
      "section.past",
      { "aria-label": "The past" },
      h(
        "p",
        { role: "status" },
        h("b", {}, seq ? `This is the table after step ${seq}.` : "This is the table at its start."),
        " Players still see the present.",
      ),
      button("button", "Back to now", this.#backToNow),
      context.button("button.primary", "Rewind to here", rewind),
    );
  }

  /** @param {import("../lib/dom.js").Child} [above] */
  view(above) {
    const context = this.#context;
    const { seq } = context.table;
    const at = this.#wanted ?? seq;
    const oninput = (/** @type {any} */ event) => this.look(event.target.valueAsNumber);
    const correct = (/** @type {number} */ step) => {
      if (context.past) this.look();
      openCorrection(context, step);
    };
    /** @param {string} label @param {number} step @param {() => void} onclick */
    const tool = (label, step, onclick) =>
      button("button.link", label, onclick, { key: label, "aria-label": `${label} step ${step}` });
    return h(
      "aside.timeline",
      { "aria-label": "Timeline" },
      above,
      h(
        "div.history",
        {},
        h(
          "header",
          {},
          h("h2", {}, "Timeline"),
          h("span.hint", {}, at === seq ? `Step ${seq}, now` : `Step ${at} of ${seq}`),
          (at < seq || !this.#log.isCurrent) && button("button.link", "Show the newest", this.#backToNow),
          h("input", {
            type: "range",
            "aria-label": "Step to look at",
            min: 0,
            max: seq,
            value: at,
            oninput,
          }),
          this.#filters(),
        ),
        this.#log.view((entry) => [
          entry.seq < seq && tool("View", entry.seq, () => this.look(entry.seq)),
          entry.amendable && tool("Correct", entry.seq, () => correct(entry.seq)),
        ]),
      ),
    );
  }
}
