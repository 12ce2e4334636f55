// The mod's entry. It runs in PlanarAlly's page, so it never has a seat's token, and it writes to nothing that
// PlanarAlly syncs: even a local tracker would be sent along with a copy of its shape.
import { Dock } from "./dock.js";
import { Labels } from "./labels.js";

/** @type {import("./api.js").Game | undefined} */
let game;
/** @type {Dock | undefined} */
let dock;

/** All of ours is inside PlanarAlly's board, so that it goes when its user leaves the campaign. */
async function mount() {
  const [board, player] = [document.getElementById("board"), game?.systems.players.getCurrentPlayer()];
  if (!game || !board || !player || dock?.element.isConnected) return;
  const { roomCreator, roomName } = game.systemsState.game.raw;
  const labels = new Labels(game, board);
  dock = new Dock(board, JSON.stringify([roomCreator, roomName, player.name]), (all) => labels.show(all));
}

/** @param {import("./api.js").Game} game @param {number} clicked */
function menu({ systemsState: { selected, properties }, getGlobalId }, clicked) {
  if (!dock?.element.isConnected) return [];
  return dock.menu.value.map(({ kind, label, single }) => ({
    title: label,
    action() {
      const tokens = (single ? [clicked] : [...selected.raw.selected]).map((shape) => ({
        id: getGlobalId(shape),
        name: properties.readonly.data.get(shape)?.name ?? "",
      }));
      dock?.run({ kind, tokens });
      return true; // which closes the menu
    },
  }));
}

// These come in any order, and on coming back to a campaign PlanarAlly may skip `initGame`.
export const events = {
  init: mount,
  /** @param {import("./api.js").Game} given */
  async initGame(given) {
    if (!game) given.ui.shape.registerContextMenuEntry((shape) => menu(given, shape));
    game = given;
    await mount();
  },
  loadLocation: mount,
};
