// A command on its way. One that is held up is never played late, unless its sender says so.
import { button, h } from "../lib/dom.js";
import { Shown } from "../lib/words.js";

/** @typedef {import("./types.js").Order & import("/client/scarlog.js").SendOptions} Sending */

// Milliseconds.
const NOTICEABLE = 700;
const GOOD_FOR = 3000; // after which the server refuses it, so that Cancel can keep its word
const GOOD_FOR_AGAIN = 10_000;

export class Pending {
  /** @type {{ text: string, choices?: Record<string, () => void> } | undefined} */
  #shown;
  #context;

  /** @param {import("./context.js").TableContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {Sending} sending @returns {Promise<import("/client/scarlog.js").Ok>} */
  async send({ command, ...options }, within = GOOD_FOR) {
    const { table } = this.#context;
    const answer = table.send(command, { ...options, within });
    let late = false;
    /** @type {ReturnType<typeof setTimeout>[]} */
    const timers = [setTimeout(() => this.#show({ text: "Sending…" }), NOTICEABLE)];
    const cancelled = new Promise((_, reject) => {
      const Cancel = () => {
        answer.then(
          () => this.#context.notify("What you cancelled had already reached the table. See the log."),
          () => {},
        );
        reject(new Shown());
      };
      const offer = () => {
        late = true;
        table.check();
        this.#show({
          text: "Still sending. It will not be played late unless you say so.",
          choices: { Cancel },
        });
      };
      timers.push(setTimeout(offer, within));
    });
    try {
      return await Promise.race([answer, cancelled]);
    } catch (error) {
      if (!late || /** @type {any} */ (error).code !== "stale") throw error;
    } finally {
      timers.forEach(clearTimeout);
      this.#show();
    }
    await this.#askAgain().finally(() => this.#show());
    return this.send({ command, ...options }, GOOD_FOR_AGAIN);
  }

  view() {
    if (!this.#shown) return null;
    const buttons = Object.entries(this.#shown.choices ?? {}).map(([label, onclick]) =>
      button("button.small", label, onclick, { key: label }),
    );
    return h("p.banner.asking", {}, h("span", {}, this.#shown.text), buttons);
  }

  #askAgain() {
    const text = "Your last move was held up, so it was not played. Look at the table first.";
    return new Promise((resolve, reject) =>
      this.#show({
        text,
        choices: { Cancel: () => reject(new Shown()), "Play it now": () => resolve(true) },
      }),
    );
  }

  /** @param {{ text: string, choices?: Record<string, () => void> }} [shown] */
  #show(shown) {
    if (shown !== this.#shown) this.#context.draw();
    this.#shown = shown;
  }
}
