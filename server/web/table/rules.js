// A game's description and its own widgets, which never change while the server runs.

/** @typedef {import("./types.js").Rules} Rules */

const RETRY = 1000; // milliseconds

/** @type {Promise<Record<string, Rules>> | undefined} */
let all;

/**
 * Call it before the table is known, so that both arrive together. It waits for as long as the server is away.
 * @param {import("/client/scarlog.js").Api} api @returns {Promise<Record<string, Rules>>}
 */
export function fetchRules(api) {
  all ??= api.get("/v1/rules").catch(async () => {
    await new Promise((resolve) => setTimeout(resolve, RETRY));
    all = undefined;
    return fetchRules(api);
  });
  return all;
}

/** @param {import("/client/scarlog.js").Table} table @returns {Promise<Rules>} */
export async function rulesOf({ api, info }) {
  const rules = (await fetchRules(api))[info.rules];
  if (!rules.screen.widgets || rules.widgets) return rules;
  const files = `/games/${encodeURIComponent(info.rules)}/widgets`;
  document.head.append(
    Object.assign(document.createElement("link"), { rel: "stylesheet", href: `${files}.css` }),
  );
  return Object.assign(rules, { widgets: await import(`${files}.js`) });
}
