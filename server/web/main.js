// Decides which screen an address and a token lead to.
import { Api, Table } from "/client/scarlog.js";
import { forgetSeats, keepSeat, recall, remember, seatPage, seats } from "./lib/keyring.js";
import { followTheme } from "./lib/theme.js";
import { showInvitation, showMessage } from "./screens/join.js";
import { showOperator } from "./screens/operator.js";
import { TableContext } from "./table/context.js";
import { fetchRules, rulesOf } from "./table/rules.js";

const root = /** @type {HTMLElement} */ (document.getElementById("page"));
const secret = location.hash.slice(1);
const asked = new URLSearchParams(location.search);

/** Whatever goes wrong with an overlay, a stream must show no page of ours. */
const isOverlay = () => Boolean(secret) && recall("overlay") === secret;

const SCREENS = {
  gm: () => import("./screens/gm.js"),
  player: () => import("./screens/phone.js"),
  spectator: () => import("./screens/overlay.js"),
};

/** Returns whether the token is a seat's. It waits for as long as the server is away. @param {string} token */
async function sit(token) {
  const table = new Table(location.origin, token, { offers: true });
  fetchRules(table.api);
  const status = await new Promise((resolve) => {
    const stop = table.on("status", (status) => {
      if (status === "offline")
        return (
          isOverlay() ||
          showMessage(
            root,
            "Looking for the table…",
            "The server does not answer yet. This page keeps trying.",
          )
        );
      stop();
      resolve(status);
    });
  });
  const forget = () => forgetSeats((key) => key.token === token);
  if (table.error && table.error.code !== "unauthorized") {
    // The seat is good, but its table cannot open, as when its game failed to load.
    showMessage(root, "This table cannot open", table.error.message);
    return true;
  }
  if (status !== "live") {
    forget();
    return false;
  }
  table.on("status", (status) => status === "unauthorized" && forget());

  const { id, name, role } = table.seat;
  if (role === "spectator") remember("overlay", token);
  // A token left in the address bar would be given away by a shared screen. OBS has only its address.
  if (
    role !== "spectator" &&
    keepSeat(id, { token, table: table.info.id, title: table.info.name, name, role, rules: table.info.rules })
  ) {
    history.replaceState(null, "", seatPage(id));
  }
  const [{ screenFor }, rules] = await Promise.all([SCREENS[role](), rulesOf(table)]);
  const context = new TableContext(root, table, rules, () => view());
  const view = screenFor(context, asked);
  return true;
}

/** Sit down in the last used of this device's seats that still works. @param {(id: string, key: import("./lib/keyring.js").Key) => boolean} fits */
async function sitAgain(fits) {
  for (const [id, key] of seats()) if (fits(id, key) && (await sit(key.token))) return true;
  return false;
}

async function enter() {
  if (await (secret ? sit(secret) : sitAgain((id) => id === (asked.get("seat") ?? id)))) return;
  if (isOverlay()) return;
  const api = new Api(location.origin, secret);
  const invitation = secret && (await api.get("/v1/join").catch((error) => error));
  if (invitation?.code === "refused") return showMessage(root, "This table cannot open", invitation.message);
  // A link that was reset no longer names its table, so it leads to this phone's last.
  const isDead = !invitation || invitation instanceof Error;
  if (await sitAgain((_, key) => key.role === "player" && (isDead || key.table === invitation.table))) return;
  if (isDead)
    return showMessage(
      root,
      "This link does not open a table",
      "It may have been reset or revoked. Ask your GM for a new one.",
    );
  showInvitation(root, api, invitation, async ({ table, seat, token }, name) => {
    keepSeat(seat, { token, table, title: invitation.name, name, role: "player" });
    await sit(token);
  });
}

if (!isOverlay()) followTheme();
addEventListener("hashchange", () => location.reload());
if (location.pathname === "/join") enter();
else {
  if (secret && remember("admin", secret)) history.replaceState(null, "", "/");
  showOperator(root, secret || recall("admin"));
}
