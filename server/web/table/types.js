// What the server's description of a game's screen looks like here. See `projections/screen/`.

/**
 * @typedef {{ id: string, name: string, kind: string, visibility: string, conditions: string[] }
 *   & Record<string, any>} Actor
 * @typedef {{ type: string } & Record<string, any>} Command
 * @typedef {{ command: Command, dice?: Record<string, Record<string, number | number[]>> }} Order
 * @typedef {{ label: string, command: Command, asks?: boolean, prominent?: boolean, note?: string,
 *   mark?: string, pressed?: boolean, group?: string }} Action
 * @typedef {{ prompt: string, title: string, text?: (string | { bold: string })[], answers?: Action[],
 *   face?: number, rolls?: boolean, widget?: string, data?: any, fields?: import("../lib/form.js").Field[] }} Question
 * @typedef {{ seq: number, scene: Action[], actors: Record<string, Action[]>,
 *   prompts: Record<string, Question>, mood?: string, attackers?: string[], new_hero?: boolean, undo?: string,
 *   redo?: string, undo_is_redo?: boolean }} Offers
 * @typedef {{ type: string, quick: string[], shortcuts: [string, number[]] | null,
 *   number: string | null, opposite: [string, string] | null }} Attack
 * @typedef {{ card: any[], attack: Attack | null, one_target: boolean, outranks: Record<string, string[]>,
 *   gone: string[], fallen: string[], foes: string[] | null, tags: string[], widgets: boolean,
 *   edits: boolean,
 *   effects_by_kind: Record<string, Record<string, string>>, kinds: string[], foe: string,
 *   conditions: string[] }} Layout
 * @typedef {{ title: string, credit: string, effects: Record<string, string>, sample: any[],
 *   screen: Layout, widgets?: Record<string, (kit: any) => import("../lib/dom.js").Child> }} Rules
 */

export {};
