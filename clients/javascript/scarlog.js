/**
 * The Scarlog client, for browsers and Node.
 *
 *     const table = await connect("http://localhost:8765/join#TOKEN");
 *     table.on("change", () => draw(table.state));
 *     await table.send({ type: "undo" }, { expect: table.seq });
 */

/**
 * A game's own shapes. `scarlog/games` has those of each game, to give as `Table<G>`.
 * @typedef {{ command: any, event: any, actor: any, prompt: any, scene: any }} Game
 * @typedef {{ id: string, name: string, rules: string, player_dice: boolean, player_sheets: boolean }} TableInfo
 * @typedef {{ id: string, name: string, role: "gm" | "player" | "spectator", actors: string[],
 *   claim?: string }} Seat
 * @typedef {{ type: "ok", id: string, seq: number, actors?: string[],
 *   unused_dice?: { actor: string, purpose: string, face: number }[] }} Ok
 * @typedef {"connecting" | "live" | "offline" | "unauthorized" | "closed"} Status
 * @typedef {"invalid" | "unauthorized" | "forbidden" | "not_found" | "stale" | "id_reused" | "too_large"
 *   | "rate_limited" | "refused" | "unavailable"} Code
 * @typedef {Record<string, string | number | boolean | null | undefined>} Query
 */
/**
 * @typedef {object} SendOptions
 * @property {Record<string, Record<string, number | number[]>>} [dice] Real dice: actor, then purpose, then faces.
 * @property {number} [expect] Fail as `stale` if this seat's view has a commit after this seq.
 * @property {{ round: number, turn: string | null }} [expect_turn] Fail as `stale` unless it is still that turn.
 * @property {number} [within] Fail as `stale` if it takes more milliseconds than this to reach the server.
 * @property {boolean} [dry_run] Commit nothing, and answer with what would happen.
 * @property {string} [id] Give the `id` of an `unavailable` error to try that command again.
 */
/**
 * @template {Game} [G=Game]
 * @typedef {{ actors: Record<string, G["actor"]>, prompts: Record<string, G["prompt"]>, scene: G["scene"] }} State
 */
/**
 * @template {Game} [G=Game]
 * @typedef {{ actors?: Record<string, G["actor"] | null>, prompts?: Record<string, G["prompt"] | null>,
 *   scene?: G["scene"] }} Changes
 */
/**
 * @template {Game} [G=Game]
 * @typedef {{ seq: number, events: G["event"][], text: string[], was: string[] }} Retold
 */
/**
 * @template {Game} [G=Game]
 * @typedef {{ type: "commit", seq: number, at: string, by: { seat: string, name: string },
 *   events: G["event"][], text: string[], changes: Changes<G>, steps?: Retold<G>[], headline?: string,
 *   real_dice?: number[], story?: StoryChanges }} Commit
 */
/**
 * @typedef {{ seq: number, text: string[] }} StepText
 */
/**
 * What a rewind or an amend does to the steps that this seat has been told.
 * @typedef {object} StoryChanges
 * @property {number[]} [taken_back]
 * @property {StepText[]} [changed]
 * @property {StepText[]} [restored]
 * @property {number} [reread_after] In place of the lists, if they would be too long: read `/story` after it.
 */
/**
 * @template {Game} [G=Game]
 * @typedef {Ok & { events: G["event"][], text: string[], changes: Changes<G>,
 *   before: Record<string, G["actor"] | null>, steps: Retold<G>[] }} DryRun
 */
/**
 * @template {Game} [G=Game]
 * @typedef {object} Events
 * @property {(status: Status) => void} status
 * @property {(state: State<G>) => void} change The state, the seat, the table or its ties are new. Draw here.
 * @property {(state: State<G>) => void} welcome On each connection.
 * @property {(seat: Seat) => void} seat_changed
 * @property {(offers: any) => void} offers With the option `offers`: they have changed.
 * @property {(state: State<G>) => void} went_back The table has lost commits that this client saw, as when its
 *   server is restored from a backup. `state` is right, but whatever you kept of the log is not.
 * @property {(commit: Commit<G>, missed: boolean) => void} commit Each one once, in order. `state` is never
 *   older than the commit, so do not apply its `changes`.
 */

const MAX_FRAME = 64 * 1024;
const LOG_PAGE = 1000;
const MAX_ATTEMPTS = 6; // of a command that the server answers with `unavailable`
const RETRY_WINDOW = 1000; // commits for which the server remembers a command's id
const WAKE_PATIENCE = 3000;
const PING = '{"type":"ping","time":true}';

export class ScarlogError extends Error {
  name = "ScarlogError";

  /** @param {{ code: Code, message: string, id?: string, plain?: string, field?: string }} frame */
  constructor({ code, message, id, plain = message, field }) {
    super(message);
    this.code = code;
    /** The command's id, if a command failed. */
    this.id = id;
    /** The message for people. Names of fields are in backticks, for you to put their labels in. */
    this.plain = plain;
    /** The field that it is about: a path such as `command.sheet.level`, or the end of one. */
    this.field = field;
  }
}

/**
 * The server's address and the token in a seat's link.
 * @param {string} link
 */
export function parseLink(link) {
  const [, url, token] = /^(https?:\/\/[^#]+)\/join#(\S+)$/.exec(link.trim()) ?? [];
  if (!url || !token) {
    throw new ScarlogError({
      code: "invalid",
      message: "A seat's link looks like http://HOST/join#TOKEN.",
    });
  }
  return { url, token };
}

/**
 * Sit down with a seat's link. This fails if the first try does; after that the table reconnects by itself.
 * @template {Game} [G=Game]
 * @param {string} link
 * @param {TableOptions} [options]
 * @returns {Promise<Table<G>>}
 */
export function connect(link, options) {
  return new Promise((resolve, reject) => {
    const { url, token } = parseLink(link);
    /** @type {Table<G>} */
    const table = new Table(url, token, options);
    const stop = table.on("status", (status) => {
      stop();
      if (status === "live") return resolve(table);
      reject(table.error ?? unreachable(url));
      table.close();
    });
  });
}

/** The HTTP API, with a seat's token, the admin token or a join code. Paths start at `/v1`. */
export class Api {
  #token;

  /**
   * @param {string} url The server, such as `location.origin`.
   * @param {string} [token]
   */
  constructor(url, token) {
    this.url = url.replace(/\/+$/, "");
    this.#token = token;
  }

  /** @param {string} path @param {Query} [query] */
  get(path, query) {
    return this.#json("GET", path, undefined, query);
  }

  /** @param {string} path @param {unknown} [body] */
  post(path, body) {
    return this.#json("POST", path, body);
  }

  /** @param {string} path @param {unknown} body */
  patch(path, body) {
    return this.#json("PATCH", path, body);
  }

  /** @param {string} path @param {Query} [query] */
  delete(path, query) {
    return this.#json("DELETE", path, undefined, query);
  }

  /**
   * Post a file as it is.
   * @param {string} path @param {Blob | string} file @param {Query} [query]
   * @returns {Promise<any>}
   */
  async upload(path, file, query) {
    return this.#whole((await this.fetch(path, query, { method: "POST", body: file })).json());
  }

  /**
   * Get a file, with the name that the server gives it.
   * @param {string} path @param {Query} [query]
   */
  async download(path, query) {
    const response = await this.fetch(path, query);
    const disposition = response.headers.get("content-disposition") ?? "";
    const encoded = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1];
    const name = encoded ? decodeURIComponent(encoded) : /filename="([^"]+)"/.exec(disposition)?.[1];
    return { name: name ?? "scarlog", blob: await this.#whole(response.blob()) };
  }

  /**
   * Any request. Every failure is thrown as a `ScarlogError`, and a lost connection as `unavailable`.
   * @param {string} path @param {Query} [query] @param {RequestInit} [init]
   */
  async fetch(path, query = {}, init = {}) {
    const url = new URL(this.url + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    if (/[^ -~]/.test(this.#token ?? "")) {
      throw new ScarlogError({
        code: "unauthorized",
        message: "That token has a character that no token has.",
      });
    }
    const headers = new Headers(init.headers);
    if (this.#token) headers.set("authorization", `Bearer ${this.#token}`);
    const response = await this.#whole(fetch(url, { ...init, headers }));
    if (response.ok) return response;
    const frame = await response.json().catch(() => null); // a proxy's own error page is not JSON
    throw frame?.type === "error" ? new ScarlogError(frame) : unreachable(this.url, response.status);
  }

  /**
   * @param {string} method @param {string} path @param {unknown} [body] @param {Query} [query]
   * @returns {Promise<any>}
   */
  async #json(method, path, body, query) {
    const sent = {
      body: JSON.stringify(body),
      headers: { "content-type": "application/json" },
    };
    const response = await this.fetch(path, query, {
      method,
      ...(body === undefined ? {} : sent),
    });
    return response.status === 204 ? null : this.#whole(response.json());
  }

  /**
   * @template T
   * @param {Promise<T>} reading The connection can be lost at any point of it.
   */
  #whole(reading) {
    return reading.catch(() => {
      throw unreachable(this.url);
    });
  }
}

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
export class Table {
  static WebSocket = globalThis.WebSocket;

  /** @type {Status} `unauthorized` and `closed` are final. */
  status = "connecting";
  /** @type {ScarlogError | undefined} Why the status is final. */
  error;
  /** @type {TableInfo} Empty until the first welcome, as are `seat` and `state`. */
  info = { id: "", name: "", rules: "", player_dice: false, player_sheets: false };
  /** @type {Seat} */
  seat = { id: "", name: "", role: "spectator", actors: [] };
  /** @type {State<G>} Replaced and never changed, so an actor that is `===` needs no redrawing. */
  state = { actors: {}, prompts: {}, scene: {} };
  /** @type {Record<string, string>} With the option `vtt`: actors' ids, by that VTT's own. */
  ties = Object.create(null);
  /** @type {any} With the option `offers`: the newest `offers` frame, once one has come. */
  offers;
  seq = 0;

  #hello;
  #patience;
  /** @type {WebSocket | undefined} */
  #socket;
  #dialledAt = 0;
  /** @type {number | undefined} By how much the server's clock is ahead of ours, at least. */
  #ahead;
  #failures = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} The next ping, deadline or reconnection. */
  #timer;
  /** @type {Map<string, Set<Function>>} */
  #listeners = new Map();
  /** @type {number | undefined} The last commit that listeners were given. */
  #delivered;
  /** @type {Commit<G>[] | undefined} Live commits, held back while earlier ones are fetched. */
  #held;
  /** @type {Commit<G> | undefined} The newest commit that this connection knows of. */
  #last;
  /** @type {Commit<G> | undefined} The same from before a gap, until it has been looked up again. */
  #doubted;
  /** @type {{ id: string, frame: string, attempts: number, sentAt?: number, resolve: Function, reject: Function }[]} */
  #outbox = [];

  /**
   * @param {string} url The server, such as `location.origin`.
   * @param {string} token A seat's.
   * @param {TableOptions} [options]
   */
  constructor(url, token, { after, vtt, offers, patience = 10_000 } = {}) {
    /** The HTTP API as this seat: `table.api.get(table.path("/log"))`. */
    this.api = new Api(url, token);
    this.#hello = { type: "hello", token, vtt, offers };
    this.#delivered = after;
    this.#patience = patience;
    this.#dial();
    this.#watchForWaking("addEventListener");
  }

  /**
   * @template {keyof Events<G>} K
   * @param {K} name
   * @param {Events<G>[K]} listener
   * @returns {() => void} Stops listening.
   */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** The path of one of this table's routes. */
  path(route = "") {
    return `/v1/tables/${encodeURIComponent(this.info.id)}${route}`;
  }

  /**
   * Play a command exactly once, waiting out any lost connection. When this resolves, `state` has its effect.
   * Commands go one at a time, so that a retry cannot change their order.
   * @template {SendOptions} [O={}]
   * @param {G["command"]} command
   * @param {O} [options]
   * @returns {Promise<O extends { dry_run: true } ? DryRun<G> : Ok>}
   */
  send(command, options) {
    return new Promise((resolve, reject) => {
      if (this.error) throw this.error;
      const id = options?.id ?? randomId();
      const { within, ...fields } = /** @type {SendOptions} */ (options ?? {});
      const frame = JSON.stringify({
        ...fields,
        expires:
          within && this.#ahead !== undefined ? new Date(Date.now() + this.#ahead + within) : undefined,
        type: "command",
        id,
        command,
      });
      if (new Blob([frame]).size > MAX_FRAME) {
        throw new ScarlogError({
          code: "too_large",
          message: "A frame may be at most 64 KiB.",
          id,
        });
      }
      if (this.#outbox.push({ id, frame, attempts: 0, resolve, reject }) === 1) this.#sendNext();
    });
  }

  /**
   * For a GM, with the option `vtt`: tie some of its ids to actors, or untie them with null.
   * @param {Record<string, string | null>} ties
   */
  async tie(ties) {
    if (!this.#hello.vtt) throw new TypeError("Ties need the option `vtt`.");
    await this.api.patch(this.path(`/ties/${encodeURIComponent(this.#hello.vtt)}`), { ties });
  }

  /** Make sure of the connection now. Browsers do so by themselves on waking and on coming online. */
  check = () => {
    if (this.error) return;
    if (this.status === "live") this.#ask(PING, Math.min(WAKE_PATIENCE, this.#patience));
    else if (!this.#socket) this.#dial();
  };

  /** Leave the table. Commands with no answer yet fail as `unavailable`. */
  close() {
    if (this.error) return;
    this.#end(
      "closed",
      new ScarlogError({
        code: "unavailable",
        message: "The connection was closed.",
      }),
    );
  }

  #dial() {
    // Only a proxy reads the table here. A token begins with it, unless it is from an early release.
    const table = this.info.id || (/^([0-9a-f]{12})_/.exec(this.#hello.token)?.[1] ?? "");
    const socket = new Table.WebSocket(`${this.api.url.replace(/^http/, "ws")}/v1/ws?table=${table}`);
    this.#socket = socket;
    this.#dialledAt = Date.now();
    socket.onopen = () => socket.send(JSON.stringify(this.#hello));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = socket.onerror = () => this.#redial();
    this.#after(this.#patienceAfter(this.#failures), () => this.#redial());
  }

  /**
   * A large welcome or page may take long on a slow link, so each try waits longer.
   * @param {number} failures
   */
  #patienceAfter(failures) {
    return this.#patience * Math.min(1 + failures, 6);
  }

  #redial() {
    this.#hangUp();
    this.#after(backoff(this.#failures++), () => this.#dial());
    this.#setStatus("offline");
  }

  /** A dead socket can take minutes to report its closing, so it is not waited for. */
  #hangUp() {
    const socket = this.#socket;
    this.#socket = this.#held = undefined;
    clearTimeout(this.#timer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = socket.onerror = () => {};
    socket.close();
  }

  /** @param {Status} status @param {ScarlogError} error */
  #end(status, error) {
    this.error = error;
    this.#hangUp();
    this.#watchForWaking("removeEventListener");
    for (const { id, reject } of this.#outbox.splice(0)) {
      reject(new ScarlogError({ code: error.code, message: error.message, id }));
    }
    this.#setStatus(status);
  }

  /** @param {any} frame */
  #receive(frame) {
    this.#after(this.#patience, () => this.#ask(PING));
    switch (frame.type) {
      case "welcome":
        return this.#welcome(frame);
      case "commit":
        return this.#commit(frame);
      case "seat_changed":
        [this.info, this.seat] = [frame.table, frame.seat];
        if (frame.changes) this.state = applyChanges(this.state, frame.changes);
        this.#emit("seat_changed", this.seat);
        return this.#emit("change", this.state);
      case "pong":
        this.#ahead = Date.parse(frame.at) - Date.now();
        return;
      case "ties":
        this.ties = Object.assign(Object.create(null), frame.ties);
        return void (this.status === "live" && this.#emit("change", this.state));
      case "offers":
        this.offers = frame;
        return this.#emit("offers", frame);
      case "ok":
        return this.#reply(frame);
      case "error":
        if (this.status === "live" && frame.code !== "unauthorized") return this.#reply(frame);
        // A page that slept before its `hello` is turned away too, though its token is good.
        if (passes(frame) || (this.status !== "live" && Date.now() - this.#dialledAt > this.#patience)) {
          return this.#redial();
        }
        return this.#end("unauthorized", new ScarlogError(frame));
    }
  }

  /** @param {{ table: TableInfo, seat: Seat, seq: number, state: State<G> }} frame */
  #welcome({ table, seat, seq, state }) {
    const wentBack = seq < this.seq;
    [this.#doubted, this.#last] = [wentBack ? undefined : (this.#doubted ?? this.#last), undefined];
    [this.info, this.seat, this.seq, this.#failures] = [table, seat, seq, 0];
    this.state = applyChanges({ actors: {}, prompts: {}, scene: {} }, state);
    // The table can be behind us, if its server was restored from a backup.
    this.#delivered = Math.min(this.#delivered ?? seq, seq);
    if (this.#delivered < seq) void this.#catchUp(seq);
    void this.#checkPast(seq);
    this.status = "live";
    this.#socket?.send(PING); // for the time
    this.#sendNext();
    this.#emit("status", "live");
    this.#emit("welcome", this.state);
    if (wentBack) this.#emit("went_back", this.state);
    this.#emit("change", this.state);
  }

  /** @param {Commit<G>} commit */
  #commit(commit) {
    [this.seq, this.#last] = [commit.seq, commit];
    this.#ahead = Math.max(this.#ahead ?? -Infinity, Date.parse(commit.at) - Date.now());
    this.state = applyChanges(this.state, commit.changes);
    if (this.#held) this.#held.push(commit);
    else this.#deliver(commit, false);
    this.#emit("change", this.state);
  }

  /** @param {number} upto The welcome's seq. Later commits come by the socket. */
  async #catchUp(upto) {
    /** @type {Commit<G>[]} */
    const held = [];
    this.#held = held;
    while (this.#held === held) {
      const page = await this.#page("/log", { after: this.#delivered, limit: LOG_PAGE });
      if (!page || this.#held !== held) return;
      const missed = page.commits.filter((commit) => commit.seq <= upto);
      for (const commit of missed) this.#deliver(commit, true);
      if (page.more && missed.length === page.commits.length) continue;
      [this.#held, this.#delivered] = [undefined, upto];
      for (const commit of held) this.#deliver(commit, false);
    }
  }

  /**
   * A table that went back may since have been played past our seq. Then a commit that we saw has another time.
   * @param {number} seq The welcome's.
   */
  async #checkPast(seq) {
    const [socket, seen] = [this.#socket, this.#doubted];
    /** @param {number} upto */
    const newest = async (upto) =>
      (await this.#page("/audit", { before: upto + 1, limit: 1 }, true))?.commits[0];
    let found = seen && (await newest(seen.seq));
    if (this.#socket !== socket) return;
    this.#doubted = undefined;
    if (seen && found && replaces(found, seen)) this.#emit("went_back", this.state);
    if (seq && !this.#last && found?.seq !== seq) found = await newest(seq);
    if (this.#socket === socket) this.#last ??= found;
  }

  /**
   * Some history. It waits out failures, and gives nothing once this connection has ended.
   * @param {string} route @param {Query} query @param {boolean} [optional] Also give nothing if it is refused.
   * @returns {Promise<{ commits: Commit<G>[], more: boolean } | undefined>}
   */
  async #page(route, query, optional = false) {
    const socket = this.#socket;
    for (let failures = 0; socket && this.#socket === socket; failures++) {
      try {
        const signal = AbortSignal.timeout(this.#patienceAfter(failures));
        return await (await this.api.fetch(this.path(route), query, { signal })).json();
      } catch (error) {
        if (optional && error instanceof ScarlogError && !passes(error)) return;
        await new Promise((resolve) => setTimeout(resolve, backoff(failures)));
      }
    }
  }

  /** @param {Commit<G>} commit @param {boolean} missed */
  #deliver(commit, missed) {
    this.#delivered = commit.seq;
    if (!this.error) this.#emit("commit", commit, missed);
  }

  /** @returns {void} */
  #sendNext() {
    const next = this.#outbox[0];
    if (this.status !== "live" || !next) return;
    next.sentAt ??= this.seq;
    if (this.seq - next.sentAt < RETRY_WINDOW) return this.#ask(next.frame);
    const message = "The table has moved on too far to send this again safely. See if the log has it.";
    this.#settle({ type: "error", code: "unavailable", message });
  }

  /** @param {any} frame An error has no id if the server could not read that far. */
  #reply(frame) {
    const sent = this.#outbox[0];
    if (!sent || (frame.id ?? sent.id) !== sent.id) return;
    if (passes(frame) && (frame.code === "rate_limited" || sent.attempts < MAX_ATTEMPTS - 1)) {
      const socket = this.#socket; // a new one sends the command by itself
      setTimeout(() => this.#socket === socket && this.#sendNext(), backoff(sent.attempts++));
      return;
    }
    this.#settle(frame);
  }

  /** @param {any} frame The last word on the oldest command. */
  #settle(frame) {
    const sent = this.#outbox.shift();
    if (frame.code === "stale") this.#socket?.send(PING); // in case it is our clock that has moved
    if (frame.type === "ok") sent?.resolve(frame);
    else sent?.reject(new ScarlogError({ ...frame, id: sent.id }));
    this.#sendNext();
  }

  /**
   * Send a frame, and take the socket for dead if nothing comes back.
   * @param {string} frame
   */
  #ask(frame, patience = this.#patience) {
    this.#socket?.send(frame);
    this.#after(patience, () => this.#redial());
  }

  /** @param {number} milliseconds @param {() => void} action */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }

  /** @param {"addEventListener" | "removeEventListener"} method */
  #watchForWaking(method) {
    for (const name of ["online", "pageshow"]) globalThis[method]?.(name, this.check);
    globalThis.document?.[method]("visibilitychange", this.check);
  }

  /** @param {Status} status */
  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    this.#emit("status", status);
  }

  /** @param {keyof Events<G>} name @param {unknown[]} values */
  #emit(name, ...values) {
    for (const listener of [...(this.#listeners.get(name) ?? [])]) {
      try {
        listener(...values);
      } catch (error) {
        // Reported as uncaught, but only once this client is in order again.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}

/**
 * The state after a commit's or a dry run's `changes`. The old state is left as it was.
 * @template {Game} [G=Game]
 * @param {State<G>} state
 * @param {Changes<G>} changes
 * @returns {State<G>}
 */
export function applyChanges(state, changes) {
  const next = { ...state, ...changes };
  for (const key of /** @type {const} */ (["actors", "prompts"])) {
    if (!changes[key]) continue;
    // With no prototype, `__proto__` and `constructor` are ids like any other.
    const entries = Object.assign(Object.create(null), state[key], changes[key]);
    next[key] = entries;
    for (const id of Object.keys(changes[key])) if (entries[id] === null) delete entries[id];
  }
  return next;
}

/** An id for a command or an upload. `crypto.randomUUID` is missing on plain http. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join("");
}

/**
 * Whether the log now has another commit in the place of one that was seen. A commit also leaves a player's
 * view when its actor is hidden, but then an older one is found.
 * @param {{ seq: number, at: string }} found @param {{ seq: number, at: string }} seen
 */
function replaces(found, seen) {
  return found.seq === seen.seq ? found.at !== seen.at : Date.parse(found.at) > Date.parse(seen.at);
}

/** Whether waiting may mend an error. @param {{ code?: Code }} frame */
function passes({ code }) {
  return code === "unavailable" || code === "rate_limited";
}

/** Jittered, so that a restarted server is not met by every phone at once. @param {number} failures */
function backoff(failures) {
  return Math.min(100 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}

/** @param {string} url @param {number} [status] */
function unreachable(url, status) {
  const message = `Scarlog does not answer at ${url}${status ? ` (HTTP ${status})` : ""}.`;
  return new ScarlogError({ code: "unavailable", message });
}
