// The page that Owlbear keeps running unseen. It keeps the map in step with the table, with the popover shut.
import OBR from "@owlbear-rodeo/sdk";
import { TableContext } from "/web/table/context.js";
import { openPrompts } from "/web/table/prompts.js";
import { drawMarks } from "./marks.js";
import { offerMenu } from "./menu.js";
import { followSeat } from "./seat.js";
import { fileTies } from "./ties.js";

const RETRY = 2000; // milliseconds

/** @type {TableContext | undefined} */
let context;

/**
 * A job that catches up with the present: one run at a time, and one more if it was asked for meanwhile.
 * @param {string} failure What to tell its user, once, if it keeps failing. It is tried until it works.
 * @param {() => Promise<unknown>} job
 */
function chore(failure, job) {
  let [running, wanted, failures] = [false, false, 0];
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      try {
        await job();
        failures = 0;
      } catch (error) {
        // One failure is no news: a scene can close, or a token go, between two calls.
        if (++failures === 2) OBR.notification.show(failure, "ERROR").catch(reportError);
        console.warn(failure, error);
        await new Promise((resolve) => setTimeout(resolve, RETRY));
        wanted = true;
      }
    }
    running = false;
  };
}

const file = chore("Scarlog cannot update the ties on tokens. Are you a GM of this room?", async () => {
  if ((await OBR.scene.isReady()) && context?.isGm && context.live) await fileTies(context);
});

const draw = chore("Scarlog cannot draw on the map, so its labels may be out of date.", async () => {
  if (await OBR.scene.isReady()) await drawMarks(context);
});

const offer = chore("Scarlog cannot add to the tokens' menu.", () => offerMenu(context));

/** @type {string[]} */
let announced = [];

const announce = chore("Scarlog cannot show that a prompt is waiting.", async () => {
  const prompts = context ? openPrompts(context).map(({ id }) => id) : [];
  if (String(prompts) === String(announced)) return;
  await OBR.action.setBadgeText(prompts.length ? String(prompts.length) : undefined);
  // A GM may answer every prompt, but most are not waiting for the GM.
  if (!context?.isGm && prompts.some((id) => !announced.includes(id))) await OBR.action.open();
  announced = prompts;
});

function refresh() {
  for (const job of [file, draw, announce]) job();
  return null;
}

/** @param {TableContext} [next] */
function use(next) {
  context = next;
  offer();
  refresh();
}

OBR.onReady(() => {
  followSeat({
    seated(table, rules) {
      table.on("seat_changed", offer);
      use(new TableContext(document.body, table, rules, refresh)); // its view is the map
    },
    unseated: () => use(),
  });
  OBR.scene.onReadyChange(refresh);
  OBR.scene.items.onChange(refresh);
  addEventListener("storage", refresh); // the popover has tied a hidden actor
});
