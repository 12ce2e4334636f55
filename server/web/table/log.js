// The log, newest first. It holds one window of history, so a long campaign costs no more than a new one.
import { button, h } from "../lib/dom.js";

/**
 * @typedef {import("/client/scarlog.js").Commit & { status?: string, status_by?: number,
 *   now?: { text: string[] }, amendable?: boolean }} Entry
 * @typedef {import("../lib/dom.js").Child} Child
 */

const PAGE = 30;
const WINDOW = 300;
const LINES = 6; // of one step, before the rest is folded away
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** A rewind or an amend, which changes how older entries stand. @param {Entry} entry */
export function isJump(entry) {
  return ["rewound", "amended"].includes(entry.events[0]?.type);
}

/** Something played, which can be undone or corrected. @param {Entry} entry */
export function isStep(entry) {
  return !isJump(entry) && !["session_ended", "session_titled"].includes(entry.events[0]?.type);
}

export class Log {
  /** @type {Entry[]} Oldest first. */
  entries = [];
  /** The newest commit, for a screen reader. */
  news = "";
  /** @type {number | undefined} Where the window ends, if not at the present. */
  #before;
  /** @type {{ text?: string, actor?: string }} */
  filters = {};
  #size = PAGE;
  #more = false;
  /** The last page ended early, at its limit in bytes or at damage. */
  #cutShort = false;
  #flaw = "";
  #loaded = false;
  /** @type {WeakMap<Entry, { from: string, view: import("../lib/dom.js").View | null }>} */
  #drawn = new WeakMap();
  /** Each return to the present draws the list afresh, which scrolls it to the newest entry. */
  #returns = 0;
  #context;
  #reload;

  /** @param {import("./context.js").TableContext} context */
  constructor(context) {
    const { table } = context;
    this.#context = context;
    this.#reload = context.keepLoaded(() => this.#read());
    let { actors } = table.state;
    table.on("welcome", (state) => {
      actors = state.actors;
    });
    table.on("commit", (commit, missed) => {
      if (missed) return; // the welcome has read the window again
      // Hiding or renaming an actor also changes the players' past. One that leaves stays in it as it was.
      const left = new Set(commit.events.map(({ type, actor }) => type === "actor_removed" && actor));
      const veiled = Object.entries(commit.changes.actors ?? {}).some(
        ([id, now]) =>
          !left.has(id) && (actors[id]?.visibility !== now?.visibility || actors[id]?.name !== now?.name),
      );
      actors = table.state.actors;
      this.#append(commit);
      if (isJump(commit) || this.isFiltered || (veiled && !context.isGm)) this.#reload();
    });
  }

  get isFiltered() {
    return Boolean(this.filters.text || this.filters.actor);
  }

  /** Whether it shows the newest steps, and all of them. */
  get isCurrent() {
    return this.#before === undefined && !this.isFiltered;
  }

  /** The newest entry that has anything to tell. */
  get latest() {
    return this.entries.findLast(({ text }) => text.length);
  }

  justNow() {
    return this.latest && h("section.latest", { "aria-label": "Just now" }, story(this.latest.text));
  }

  /** @param {Log["filters"]} filters */
  filter(filters) {
    [this.filters, this.#before, this.#size] = [filters, undefined, PAGE];
    this.#reload();
  }

  /** Make sure that a step is in the window, or else the present. @param {number} [seq] */
  show(seq) {
    if (seq === undefined) this.#returns++;
    const held = seq !== undefined && this.entries.some((entry) => entry.seq === Math.max(seq, 1));
    if (held || (seq === undefined && this.#before === undefined)) return;
    this.#before = seq === undefined || seq + 5 > this.#context.table.seq ? undefined : seq + 5;
    this.#size = PAGE;
    this.#reload();
  }

  /** @param {(entry: Entry) => Child} [tools] */
  view(tools) {
    const older = () => {
      if (this.#cutShort) this.#before = this.entries[0].seq;
      else if (this.#size < WINDOW) this.#size += PAGE;
      else this.#before = this.entries.at(-PAGE)?.seq;
      this.#reload();
    };
    const { past, table } = this.#context;
    const items = this.entries
      .flatMap((entry) => {
        const from = [past?.seq === entry.seq, entry.seq === table.seq].join();
        if (this.#drawn.get(entry)?.from !== from)
          this.#drawn.set(entry, { from, view: this.#entry(entry, tools?.(entry)) });
        return this.#drawn.get(entry)?.view ?? [];
      })
      .reverse();
    return h(
      "div.log",
      { key: this.#returns },
      h("p.unseen", { role: "status" }, this.news),
      this.#before !== undefined &&
        !this.#context.showStep &&
        button("button.small", "Show the newest", () => this.show()),
      items.length
        ? h("ol", {}, items)
        : this.#loaded &&
            h("p.hint", {}, this.isFiltered ? "No step fits that." : "Nothing has happened yet."),
      this.#flaw && h("p.error", {}, this.#flaw),
      this.#more && button("button.small", "Show older", older),
    );
  }

  async #read() {
    const { table } = this.#context;
    const [before, asOf] = [this.#before, table.seq];
    /** @type {{ commits: Entry[], more: boolean }} */
    const page = await table.api
      .get(table.path("/audit"), { before, limit: this.#size, brief: true, ...this.filters })
      .catch((error) => {
        if (error.code === "refused") this.#flaw = error.message;
        throw error;
      });
    [this.#flaw, this.#cutShort] = ["", page.more && page.commits.length < this.#size];
    const last = Math.max(page.commits.at(-1)?.seq ?? 0, asOf);
    const meanwhile = this.entries.filter(
      ({ seq }) => this.isCurrent && before === undefined && seq > last && seq <= table.seq,
    );
    [this.entries, this.#more] = [[...page.commits, ...meanwhile], page.more];
    this.#loaded = true;
  }

  /** @param {Entry} commit */
  #append(commit) {
    this.news = commit.text.slice(0, LINES).join(" ");
    if (!this.isCurrent || commit.seq <= (this.entries.at(-1)?.seq ?? 0)) return;
    this.entries.push({
      ...commit,
      amendable: isStep(commit),
    });
    if (this.entries.length > this.#size && !this.#context.past)
      [this.entries, this.#more] = [this.entries.slice(-this.#size), true];
  }

  /** @param {Entry} entry @param {Child} tools */
  #entry(entry, tools) {
    const { seq, status = "live", text, now, real_dice: typed = [] } = entry;
    if (!text.length && !tools) return null;
    const current = this.#context.past?.seq === seq;
    // Players get no numbers, since the gaps between them would count the GM's secret steps.
    const numbered = this.#context.isGm;
    const fate =
      status !== "live" && `${now ? "corrected" : status}${numbered ? ` at ${entry.status_by}` : ""}`;
    const reveal = (/** @type {HTMLElement} */ element) =>
      element.closest("li")?.scrollIntoView({ block: "nearest" });
    return h(
      "li.entry",
      { key: seq, "data-seq": seq, "data-jump": isJump(entry), "aria-current": current ? "step" : undefined },
      h(
        "header",
        {},
        numbered && h("b.seq", {}, seq),
        h("span.by.clipped", {}, `${entry.by.name}, ${clock.format(new Date(entry.at))}`),
        fate && h("span.tag", {}, fate),
        current && h("span.tag", { key: "shown", "data-tag": "turn", mounted: reveal }, "shown"),
        tools,
      ),
      story(text, status !== "live"),
      now && story(now.text),
      typed.length > 0 && !now && h("p.hint", {}, `Real dice: ${typed.join(", ")}`),
    );
  }
}

/** A step's sentences. @param {string[]} text @param {boolean} [struck] */
export function story(text, struck = false) {
  const lines = text.map((line) => h("p", {}, struck ? h("s", {}, line) : line));
  if (lines.length <= LINES + 1) return h("div.story", {}, lines);
  const rest = lines.splice(LINES - 2);
  return h("div.story", {}, lines, h("details", {}, h("summary", {}, `${rest.length} more lines`), rest));
}
