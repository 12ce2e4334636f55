// Our entries in a token's menu. Leaving one out is a courtesy: the server judges each command by its seat.
import OBR from "@owlbear-rodeo/sdk";
import { leaveErrand } from "./errands.js";
import { tieKey } from "./ties.js";

/** @type {string[]} */
const offered = [];

/** @param {import("/web/table/context.js").TableContext | undefined} context With none, the entries are taken away. */
export async function offerMenu(context) {
  for (const id of offered.splice(0)) await OBR.contextMenu.remove(id);
  if (!context || context.table.seat.role === "spectator") return;

  // The filter cannot see a hidden actor's tie, so a GM has the entries on every token.
  /** @type {import("@owlbear-rodeo/sdk").KeyFilter[]} */
  const some = context.isGm
    ? [{ key: "layer", value: "MAP", operator: "!=" }]
    : [{ key: ["metadata", tieKey(context)], value: undefined, operator: "!=" }];
  const playsSeveral = context.isGm || context.table.seat.actors.length > 1;
  /** @type {{ kind: import("./errands.js").Errand["kind"], label: string, when: unknown, most?: number }[]} */
  const entries = [
    { kind: "attack", label: "Attack", when: context.layout.attack },
    { kind: "attacker", label: "Make attacker", when: context.layout.attack && playsSeveral, most: 1 },
    { kind: "tie", label: "Tie to an actor", when: context.isGm },
  ];
  for (const { kind, label, most } of entries.filter(({ when }) => when)) {
    const id = `scarlog/${kind}`;
    offered.push(id);
    await OBR.contextMenu.create({
      id,
      icons: [{ icon: "/owlbear/icon.svg", label, filter: { some, ...(most && { max: most }) } }],
      onClick: ({ items }) => leaveErrand({ kind, tokens: items.map(({ id }) => id) }),
    });
  }
}
