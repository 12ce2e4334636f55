// The page behind our button in Owlbear's toolbar.
import OBR from "@owlbear-rodeo/sdk";
import { followTheme } from "/web/lib/theme.js";
import { showMessage } from "/web/screens/join.js";
import { takeErrand } from "./errands.js";
import { showJoin } from "./join.js";
import { Panel } from "./panel.js";
import { followSeat } from "./seat.js";

const root = /** @type {HTMLElement} */ (document.getElementById("page"));

/** @type {Panel | undefined} */
let panel;

function runErrand() {
  const errand = panel && takeErrand();
  if (errand) panel?.run(errand);
}

followTheme();
root.replaceChildren();
showMessage(root, "Waiting for Owlbear Rodeo", "This page works only inside a room there.");

OBR.onReady(() => {
  const keep = followSeat({
    seated(table, rules) {
      panel = new Panel(root, table, rules, () => keep(null));
      runErrand();
    },
    unseated(why) {
      panel = undefined;
      if (why === "signed out") showJoin(root, (token) => keep(token));
      else showMessage(root, "Looking for the table…", "This page keeps trying until the server answers.");
    },
  });
  addEventListener("storage", runErrand);
});
