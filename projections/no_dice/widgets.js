// Spreading points. The prompt says which spreads are legal, and no control leads to another.

/**
 * @typedef {import("/web/table/prompts.js").WidgetKit} Kit
 * @typedef {Record<string, number>} Spread
 */

/** @param {Kit} kit Its `data` is the pool's stats. */
export function spread(kit) {
  const { h, context, prompt } = kit;
  // Other stakes, as after a correction, begin again from the default.
  const choice = context.keep(JSON.stringify(prompt), () => ({
    spread: /** @type {Spread} */ (prompt.default),
  }));
  const left = prompt.points - Object.values(choice.spread).reduce((sum, part) => sum + part, 0);
  /** @param {Spread} spread */
  const choose = (spread) => {
    choice.spread = spread;
    context.draw();
  };
  const take = () =>
    context.send({ command: { type: "allocate", prompt: prompt.id, spread: choice.spread } });
  const controls = prompt.limits
    ? steppers(kit, choice.spread, left, choose)
    : outcomes(kit, choice.spread, choose);
  return [
    context.isGm ? h("details", {}, h("summary", {}, "Choose the spread"), controls) : controls,
    h(
      "div.answers",
      {},
      context.button("button.primary", left ? `Place ${left} more` : "Take them", take, { off: left > 0 }),
    ),
  ];
}

/** @param {Kit} kit @param {Spread} spread @param {number} left @param {(spread: Spread) => void} choose */
function steppers({ h, bar, title, actor, prompt: { limits } }, spread, left, choose) {
  const part = (/** @type {string} */ stat) => spread[stat] ?? 0;
  return Object.keys(limits).map((stat) => {
    // With no point left to place, one comes from the stat that has been given most.
    const [donor] = Object.keys(spread)
      .filter((other) => other !== stat && part(other))
      .sort((a, b) => part(b) - part(a));
    const more = part(stat) < limits[stat] &&
      (left || donor) && { ...spread, [stat]: part(stat) + 1, ...(left ? {} : { [donor]: part(donor) - 1 }) };
    const fewer = part(stat) > 0 && { ...spread, [stat]: part(stat) - 1 };
    /** @param {string} sign @param {string} word @param {Spread | false | "" | 0} next */
    const step = (sign, word, next) =>
      h(
        "button",
        {
          type: "button",
          "aria-label": `${word} on ${title(stat)}`,
          "aria-disabled": !next,
          "data-off": !next,
          onclick: () => next && choose(next),
        },
        sign,
      );
    const after = actor.stats[stat] - part(stat);
    return h(
      "div.stepper",
      { key: stat },
      h(
        "div.stat",
        { "data-spent": after <= 0 },
        h("span", {}, title(stat)),
        h("span", {}, `${actor.stats[stat]} → `, h("b", {}, after)),
        bar(after, actor.sheet[stat], true),
      ),
      step("−", "Fewer", fewer),
      h("output", { "aria-label": `Points on ${title(stat)}` }, part(stat)),
      step("+", "More", more),
    );
  });
}

/**
 * Below zero the legal spreads are few and far apart, so each is offered whole.
 * @param {Kit} kit @param {Spread} chosen @param {(spread: Spread) => void} choose
 */
function outcomes({ h, bar, title, minus, actor, prompt, data }, chosen, choose) {
  /** @type {string[]} */
  const stats = data;
  /** @param {Spread} a @param {Spread} b */
  const same = (a, b) => stats.every((stat) => a[stat] === b[stat]);
  /** @type {Spread[]} */
  const spreads = [
    prompt.default,
    ...prompt.spreads.filter((/** @type {Spread} */ each) => !same(each, prompt.default)),
  ];
  const choices = spreads.map((spread) => {
    const checked = same(spread, chosen);
    const after = stats.map((stat) => {
      const value = actor.stats[stat] - (spread[stat] ?? 0);
      return h(
        "div.stat",
        { "data-spent": true },
        h("span", {}, `${title(stat)} `),
        h("b", {}, `${minus(value)} `),
        bar(value, actor.sheet[stat], true),
      );
    });
    return h(
      "label.outcome",
      {},
      h("input", { type: "radio", name: prompt.id, checked, onchange: () => choose(spread) }),
      after,
    );
  });
  return h("fieldset", {}, h("legend", {}, "Where does it leave you? Each red notch is an injury."), choices);
}
