/**
 * The Scarlog client, for browsers and Node.
 *
 *     const table = await connect("http://localhost:8765/join#TOKEN");
 *     table.on("change", () => draw(table.state));
 *     await table.send({ type: "undo" }, { expect: table.seq });
 */
export type Game = {
    command: any;
    event: any;
    actor: any;
    prompt: any;
    scene: any;
};
export type TableInfo = {
    id: string;
    name: string;
    rules: string;
    player_dice: boolean;
    player_sheets: boolean;
};
export type Seat = {
    id: string;
    name: string;
    role: "gm" | "player" | "spectator";
    actors: string[];
    claim?: string;
};
export type Ok = {
    type: "ok";
    id: string;
    seq: number;
    actors?: string[];
    unused_dice?: {
        actor: string;
        purpose: string;
        face: number;
    }[];
};
export type Status = "connecting" | "live" | "offline" | "unauthorized" | "closed";
export type Code = "invalid" | "unauthorized" | "forbidden" | "not_found" | "stale" | "id_reused" | "too_large" | "rate_limited" | "refused" | "unavailable";
export type Query = Record<string, string | number | boolean | null | undefined>;
export type SendOptions = {
    /**
     * Real dice: actor, then purpose, then faces.
     */
    dice?: Record<string, Record<string, number | number[]>>;
    /**
     * Fail as `stale` if this seat's view has a commit after this seq.
     */
    expect?: number;
    /**
     * Fail as `stale` unless it is still that turn.
     */
    expect_turn?: {
        round: number;
        turn: string | null;
    };
    /**
     * Fail as `stale` if it takes more milliseconds than this to reach the server.
     */
    within?: number;
    /**
     * Commit nothing, and answer with what would happen.
     */
    dry_run?: boolean;
    /**
     * Give the `id` of an `unavailable` error to try that command again.
     */
    id?: string;
};
export type State<G extends Game = Game> = {
    actors: Record<string, G["actor"]>;
    prompts: Record<string, G["prompt"]>;
    scene: G["scene"];
};
export type Changes<G extends Game = Game> = {
    actors?: Record<string, G["actor"] | null>;
    prompts?: Record<string, G["prompt"] | null>;
    scene?: G["scene"];
};
export type Retold<G extends Game = Game> = {
    seq: number;
    events: G["event"][];
    text: string[];
    was: string[];
};
export type Commit<G extends Game = Game> = {
    type: "commit";
    seq: number;
    at: string;
    by: {
        seat: string;
        name: string;
    };
    events: G["event"][];
    text: string[];
    changes: Changes<G>;
    steps?: Retold<G>[];
    headline?: string;
    real_dice?: number[];
    story?: StoryChanges;
};
export type StepText = {
    seq: number;
    text: string[];
};
export type StoryChanges = {
    taken_back?: number[];
    changed?: StepText[];
    restored?: StepText[];
    /**
     * In place of the lists, if they would be too long: read `/story` after it.
     */
    reread_after?: number;
};
export type DryRun<G extends Game = Game> = Ok & {
    events: G["event"][];
    text: string[];
    changes: Changes<G>;
    before: Record<string, G["actor"] | null>;
    steps: Retold<G>[];
};
export type Events<G extends Game = Game> = {
    status: (status: Status) => void;
    /**
     * The state, the seat, the table or its ties are new. Draw here.
     */
    change: (state: State<G>) => void;
    /**
     * On each connection.
     */
    welcome: (state: State<G>) => void;
    seat_changed: (seat: Seat) => void;
    /**
     * With the option `offers`: they have changed.
     */
    offers: (offers: any) => void;
    /**
     * The table has lost commits that this client saw, as when its
     * server is restored from a backup. `state` is right, but whatever you kept of the log is not.
     */
    went_back: (state: State<G>) => void;
    /**
     * Each one once, in order. `state` is never
     * older than the commit, so do not apply its `changes`.
     */
    commit: (commit: Commit<G>, missed: boolean) => void;
};
export declare class ScarlogError extends Error {
    code: Code;
    /** The command's id, if a command failed. */
    id: string | undefined;
    /** The message for people. Names of fields are in backticks, for you to put their labels in. */
    plain: string;
    /** The field that it is about: a path such as `command.sheet.level`, or the end of one. */
    field: string | undefined;
    name: string;
    /** @param {{ code: Code, message: string, id?: string, plain?: string, field?: string }} frame */
    constructor({ code, message, id, plain, field }: {
        code: Code;
        message: string;
        id?: string;
        plain?: string;
        field?: string;
    });
}
/**
 * The server's address and the token in a seat's link.
 * @param {string} link
 */
export declare function parseLink(link: string): {
    url: string;
    token: string;
};
/**
 * Sit down with a seat's link. This fails if the first try does; after that the table reconnects by itself.
 * @template {Game} [G=Game]
 * @param {string} link
 * @param {TableOptions} [options]
 * @returns {Promise<Table<G>>}
 */
export declare function connect<G extends Game = Game>(link: string, options?: TableOptions): Promise<Table<G>>;
/** The HTTP API, with a seat's token, the admin token or a join code. Paths start at `/v1`. */
export declare class Api {
    #private;
    url: string;
    /**
     * @param {string} url The server, such as `location.origin`.
     * @param {string} [token]
     */
    constructor(url: string, token?: string);
    /** @param {string} path @param {Query} [query] */
    get(path: string, query?: Query): Promise<any>;
    /** @param {string} path @param {unknown} [body] */
    post(path: string, body?: unknown): Promise<any>;
    /** @param {string} path @param {unknown} body */
    patch(path: string, body: unknown): Promise<any>;
    /** @param {string} path @param {Query} [query] */
    delete(path: string, query?: Query): Promise<any>;
    /**
     * Post a file as it is.
     * @param {string} path @param {Blob | string} file @param {Query} [query]
     * @returns {Promise<any>}
     */
    upload(path: string, file: Blob | string, query?: Query): Promise<any>;
    /**
     * Get a file, with the name that the server gives it.
     * @param {string} path @param {Query} [query]
     */
    download(path: string, query?: Query): Promise<{
        name: string;
        blob: Blob;
    }>;
    /**
     * Any request. Every failure is thrown as a `ScarlogError`, and a lost connection as `unavailable`.
     * @param {string} path @param {Query} [query] @param {RequestInit} [init]
     */
    fetch(path: string, query?: Query, init?: RequestInit): Promise<Response>;
}
export type TableOptions = {
    /**
     * Also deliver the log's commits after this seq. 0 is the whole story.
     */
    after?: number;
    /**
     * A name for your VTT, such as `owlbear`. `ties` then follows its ties.
     */
    vtt?: string;
    /**
     * Follow the buttons and questions that the seat has, as `offers`.
     */
    offers?: boolean;
    /**
     * Milliseconds of silence before a ping, and then before reconnecting.
     */
    patience?: number;
};
/**
 * @typedef {object} TableOptions
 * @property {number} [after] Also deliver the log's commits after this seq. 0 is the whole story.
 * @property {string} [vtt] A name for your VTT, such as `owlbear`. `ties` then follows its ties.
 * @property {boolean} [offers] Follow the buttons and questions that the seat has, as `offers`.
 * @property {number} [patience] Milliseconds of silence before a ping, and then before reconnecting.
 */
/**
 * One seat's live view of a table. It starts connecting at once, and keeps on until `close`.
 * @template {Game} [G=Game]
 */
export declare class Table<G extends Game = Game> {
    #private;
    /** The HTTP API as this seat: `table.api.get(table.path("/log"))`. */
    api: Api;
    static WebSocket: {
        new (url: string | URL, protocols?: string | string[]): WebSocket;
        prototype: WebSocket;
        readonly CONNECTING: 0;
        readonly OPEN: 1;
        readonly CLOSING: 2;
        readonly CLOSED: 3;
    };
    /** @type {Status} `unauthorized` and `closed` are final. */
    status: Status;
    /** @type {ScarlogError | undefined} Why the status is final. */
    error: ScarlogError | undefined;
    /** @type {TableInfo} Empty until the first welcome, as are `seat` and `state`. */
    info: TableInfo;
    /** @type {Seat} */
    seat: Seat;
    /** @type {State<G>} Replaced and never changed, so an actor that is `===` needs no redrawing. */
    state: State<G>;
    /** @type {Record<string, string>} With the option `vtt`: actors' ids, by that VTT's own. */
    ties: Record<string, string>;
    /** @type {any} With the option `offers`: the newest `offers` frame, once one has come. */
    offers: any;
    seq: number;
    /**
     * @param {string} url The server, such as `location.origin`.
     * @param {string} token A seat's.
     * @param {TableOptions} [options]
     */
    constructor(url: string, token: string, { after, vtt, offers, patience }?: TableOptions);
    /**
     * @template {keyof Events<G>} K
     * @param {K} name
     * @param {Events<G>[K]} listener
     * @returns {() => void} Stops listening.
     */
    on<K extends keyof Events<G>>(name: K, listener: Events<G>[K]): () => void;
    /** The path of one of this table's routes. */
    path(route?: string): string;
    /**
     * Play a command exactly once, waiting out any lost connection. When this resolves, `state` has its effect.
     * Commands go one at a time, so that a retry cannot change their order.
     * @template {SendOptions} [O={}]
     * @param {G["command"]} command
     * @param {O} [options]
     * @returns {Promise<O extends { dry_run: true } ? DryRun<G> : Ok>}
     */
    send<O extends SendOptions = {}>(command: G["command"], options?: O): Promise<O extends {
        dry_run: true;
    } ? DryRun<G> : Ok>;
    /**
     * For a GM, with the option `vtt`: tie some of its ids to actors, or untie them with null.
     * @param {Record<string, string | null>} ties
     */
    tie(ties: Record<string, string | null>): Promise<void>;
    /** Make sure of the connection now. Browsers do so by themselves on waking and on coming online. */
    check: () => void;
    /** Leave the table. Commands with no answer yet fail as `unavailable`. */
    close(): void;
}
/**
 * The state after a commit's or a dry run's `changes`. The old state is left as it was.
 * @template {Game} [G=Game]
 * @param {State<G>} state
 * @param {Changes<G>} changes
 * @returns {State<G>}
 */
export declare function applyChanges<G extends Game = Game>(state: State<G>, changes: Changes<G>): State<G>;
/** An id for a command or an upload. `crypto.randomUUID` is missing on plain http. */
export declare function randomId(): string;
