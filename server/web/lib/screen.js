import { button, h, render } from "./dom.js";
import { Shown, sentence } from "./words.js";

/**
 * @typedef {import("./dom.js").Child} Child
 * @typedef {{ title: string, body: () => Child, wide?: boolean, top?: boolean, prompt?: string }} Dialog
 *   One that answers a `prompt` closes with it.
 */

// Milliseconds.
export const DOUBLE_TAP = 350;
const BOUNCE = 150; // between two taps that count as one, on a button that may be tapped again and again
const TOLD_FOR = 6000;

/** @type {WeakMap<Element, Screen>} A new screen takes an element over from the last. */
const owners = new WeakMap();

/** One view in one element, with its dialog, its error and its guard against double taps. */
export class Screen {
  /** @type {Dialog | undefined} */
  dialog;
  error = "";
  #notice = "";
  /** @type {{ text: string } | undefined} */
  #told;
  /** @type {Promise<boolean> | undefined} The last of a run of taps, and whether it succeeded. */
  #queued;
  /** @type {{ target: unknown, at: number } | undefined} */
  #repeated;
  #working = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #held;
  #drawing = false;
  #dialogs = 0;
  #root;
  #view;

  /** @param {Element} root @param {() => Child} view */
  constructor(root, view) {
    this.#root = root;
    this.#view = view;
    owners.set(root, this);
    render(root, null); // or a field of the last screen would be reused, with what was typed into it
    this.draw();
  }

  /** A microtask, since a browser gives no animation frames to a page that nobody is looking at. */
  draw = () => {
    if (this.#drawing) return;
    this.#drawing = true;
    queueMicrotask(() => {
      this.#drawing = false;
      if (owners.get(this.#root) !== this) return;
      render(this.#root, [this.#view(), this.dialog ? this.#dialog(this.dialog) : this.#notices()]);
    });
  };

  /** Whether a tap that changes something would be ignored now. */
  get busy() {
    return this.#working || this.#held !== undefined;
  }

  /** What must be seen even over a dialog. @returns {Child} */
  alerts() {
    return null;
  }

  /**
   * Tell of something until it is dismissed, whichever dialogs come and go.
   * @param {string} notice
   */
  notify(notice) {
    this.#notice = notice;
    this.draw();
  }

  /**
   * Do some work, and show its failure as a sentence. Returns whether it succeeded.
   * @param {() => Promise<unknown>} work
   */
  async attempt(work) {
    if (this.#working) return false;
    [this.#working, this.error] = [true, ""];
    this.draw();
    try {
      await work();
      return true;
    } catch (error) {
      this.fail(error);
      return false;
    } finally {
      this.#working = false;
      this.draw();
    }
  }

  /** @param {unknown} error @returns {undefined} */
  fail = (error) => {
    if (!(error instanceof Shown)) this.error = sentence(error);
    this.draw();
  };

  /** Say for a moment that something has worked. @param {string} text */
  tell(text) {
    const told = { text };
    this.#told = told;
    const forget = this.update(() => {
      if (told === this.#told) this.#told = undefined;
    });
    setTimeout(forget, TOLD_FOR);
    this.draw();
  }

  /**
   * Work that each tap asks for once more, such as Next turn. A failure ends the run.
   * @param {(follows: boolean) => Promise<unknown>} work It is told whether it had to wait for an earlier tap.
   */
  queue(work) {
    const earlier = this.#queued;
    const queued = (earlier ?? Promise.resolve(true)).then(
      (ok) => ok && this.attempt(() => work(Boolean(earlier))),
    );
    this.#queued = queued;
    queued.then(() => {
      if (this.#queued === queued) this.#queued = undefined;
    });
  }

  /**
   * A button for such work.
   * @param {string} tag @param {Child} label @param {() => (follows: boolean) => Promise<unknown>} prepare Called at the tap.
   * @param {import("./dom.js").Props} [props] `off` turns it off.
   */
  repeatable(tag, label, prepare, { off = false, ...props } = {}) {
    // Another button's tap or work holds it up, but its own does not.
    const blocked = () => off || (this.busy && !this.#queued);
    const onclick = (/** @type {Event} */ { currentTarget: target }) => {
      const last = this.#repeated;
      if (blocked() || (last?.target === target && performance.now() - last.at < BOUNCE)) return;
      this.#repeated = { target, at: performance.now() };
      this.queue(prepare());
    };
    return button(tag, label, onclick, { "aria-disabled": blocked(), "data-off": off, ...props });
  }

  /**
   * The same for a tap. The second tap of a pair does nothing, even if another button has taken the place.
   * @param {() => Promise<unknown>} work
   */
  async tap(work) {
    if (this.busy) return false;
    this.holdTaps();
    return this.attempt(work);
  }

  /** Ignore taps for a moment, as when a new button has come up under a moving thumb. */
  holdTaps() {
    clearTimeout(this.#held);
    this.#held = setTimeout(() => {
      this.#held = undefined;
      this.draw();
    }, DOUBLE_TAP);
  }

  /**
   * A button that changes something. It is never `disabled`, which would drop the focus.
   * @param {string} tag @param {Child} label @param {() => Promise<unknown>} work
   * @param {import("./dom.js").Props} [props] `off` turns it off.
   */
  button(tag, label, work, { off = false, ...props } = {}) {
    const onclick = () => off || this.tap(work);
    return button(tag, label, onclick, { "aria-disabled": off || this.busy, "data-off": off, ...props });
  }

  /** A handler that changes only this screen. @param {(event: any) => unknown} change */
  update(change) {
    return (/** @type {unknown} */ event) => {
      change(event);
      this.draw();
    };
  }

  /** @param {Dialog} dialog */
  open(dialog) {
    this.close();
    this.dialog = dialog;
  }

  close = () => {
    this.#root.querySelector("dialog")?.close(); // which hands the focus back
    [this.dialog, this.error] = [undefined, ""];
    this.#dialogs++;
    this.draw();
  };

  /** @param {string} title @param {string} warning @param {() => Promise<unknown>} work @param {string} [prompt] */
  confirm(title, warning, work, prompt) {
    const yes = () => this.button("button.danger", title, () => work().then(this.close));
    const no = button("button", "Go back", this.close);
    this.open({ title, body: () => [h("p", {}, warning), h("footer", {}, no, yes())], prompt });
  }

  #notices() {
    const dismiss = this.update(() => {
      this.error = "";
    });
    return h(
      "div.notices",
      { role: "alert" },
      this.alerts(),
      this.#told && h("p.banner", {}, this.#told.text),
      this.#notice && dismissible(this.#notice, () => this.notify("")),
      this.error && dismissible(this.error, dismiss),
    );
  }

  /** @param {Dialog} dialog */
  #dialog(dialog) {
    return h(
      dialog.wide ? "dialog.wide" : dialog.top ? "dialog.top" : "dialog",
      {
        key: this.#dialogs,
        "aria-label": dialog.title,
        mounted: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
        onclose: () => this.dialog === dialog && this.close(),
      },
      h(
        "header",
        {},
        h("h2", {}, dialog.title),
        button("button.close", null, this.close, { "aria-label": "Close" }),
      ),
      this.#notices(),
      h("div.dialog-body", {}, dialog.body()),
    );
  }
}

/** @param {string} text @param {(event: Event) => void} onclick */
function dismissible(text, onclick) {
  const close = button("button.close", null, onclick, { "aria-label": "Dismiss" });
  return h("p.error", {}, h("span", {}, text), close);
}
