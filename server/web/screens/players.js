// The GM's view of the seats: the QR code, who is here, and whom they play.
import { button, h } from "../lib/dom.js";
import { askFor, check, labelled, named, select, several, text, tick } from "../lib/form.js";
import { few } from "../lib/words.js";
import { listItem } from "./frame.js";

/** @typedef {import("/client/scarlog.js").Seat & { connected: boolean }} Seat */

/** @typedef {{ name: string, role?: string, actors?: string[], share?: boolean, open?: boolean }} Edit */

const POLL = 3000; // milliseconds
const MOST_CLAIMS = 2; // on the screen at once
const AT_ONCE = 2000; // seats that one request may revoke

export class Players {
  /** Where players reach the server. The PlanarAlly mod remembers where it was downloaded from. */
  #address = location.origin;
  /** @type {Seat[]} */
  #seats = [];
  /** @type {string | null} */
  #code = null;
  #context;
  #reload;

  /** @param {import("../table/context.js").TableContext} context */
  constructor(context) {
    this.#context = context;
    this.#reload = context.keepLoaded(() => this.#read());
    setInterval(() => document.hidden || this.#reload(), POLL);
  }

  button() {
    const players = this.#seats.filter(({ role }) => role === "player");
    const here = players.filter(({ connected }) => connected).length;
    const label = players.length ? `Players ${here}/${players.length}` : "Invite players";
    return button("button", label, () => this.#context.attempt(() => this.#open()));
  }

  /** Players who have asked for their seats back. */
  claims() {
    const context = this.#context;
    const { table } = context;
    return this.#seats
      .filter(({ claim }) => claim)
      .slice(0, MOST_CLAIMS)
      .map(({ id, name, claim = "" }) => {
        const holders = this.#seats.filter(({ role, actors }) => role === "player" && actors.includes(claim));
        const now = holders.map(
          (each) => ` ${each.name} has it, and is ${each.connected ? "connected now" : "away"}.`,
        );
        /** @param {boolean} agree */
        const answer = (agree) => () =>
          table.api.post(table.path(`/seats/${id}/claim`), { agree }).finally(this.#reload);
        return h(
          "section.sample",
          { key: id, "aria-label": `${name} asks for a seat` },
          h(
            "p",
            { role: "status" },
            h("b", {}, `${name} asks for ${context.nameOf(claim)}’s seat back.`),
            now,
          ),
          context.button("button", "No", answer(false)),
          context.button("button.primary", "Give it back", answer(true)),
        );
      });
  }

  async #read() {
    const { table } = this.#context;
    ({ seats: this.#seats, join_code: this.#code } = await table.api.get(table.path("/seats")));
  }

  /** A link that other devices can follow, and its QR code. @param {string} token @param {boolean} [forPhones] */
  async #link(token, forPhones = true) {
    const { table } = this.#context;
    const loopback = /^(localhost|127\..*|\[::1?\]|0\.0\.0\.0)$/.test(location.hostname);
    const { lan_url, share_url } = await table.api.get("/v1/address");
    // An overlay stays on this network, whose address lasts.
    const lan = (forPhones && share_url) || (loopback ? lan_url : location.origin);
    if (forPhones) this.#address = lan ?? location.origin;
    const link = `${lan ?? location.origin}/join#${token}`;
    const qr = lan && (await table.api.post(table.path("/qr"), { text: link }));
    const onfocus = (/** @type {any} */ event) => event.target.select();
    return h(
      "div.invite",
      {},
      qr
        ? h("img", { src: qr.image, alt: "A QR code of the link" })
        : forPhones &&
            h(
              "p.banner",
              {},
              "Phones cannot reach this server yet. Stop it, and start it again with ",
              h("code", {}, "scarlog serve --lan"),
              " for this Wi-Fi, or ",
              h("code", {}, "scarlog serve --share"),
              " for distant friends. Nothing is lost.",
            ),
      qr &&
        forPhones &&
        (share_url
          ? h(
              "p.hint",
              {},
              "This link works from anywhere, until the server stops. Next time, players ask for their seats back with the new one.",
            )
          : loopback &&
            h(
              "p.hint",
              {},
              "For distant friends, start the server with ",
              h("code", {}, "scarlog serve --share"),
              ".",
            )),
      labelled("Link", h("input", { readonly: true, value: link, onfocus })),
    );
  }

  async #open() {
    const context = this.#context;
    const { api } = context.table;
    const newCode = async () => (await api.post(context.table.path("/join-link"))).join_code;
    await this.#read();
    let invite = await this.#link(this.#code ?? (await newCode()));
    const reset = async () => {
      invite = await this.#link(await newCode());
    };
    /** @param {"player_dice" | "player_sheets"} name @param {string} label */
    const setting = (name, label) => {
      const onchange = (/** @type {any} */ { target: { checked } }) =>
        context.attempt(() => api.patch(context.table.path(), { [name]: checked }));
      return tick(label, { checked: context.table.info[name], onchange });
    };
    const overlay = async () => {
      const advice =
        "In OBS, add a Browser source with this link. Its background is transparent. To end it, revoke its seat.";
      await this.#showLink(
        "Overlay",
        (await api.post(context.table.path("/overlay-link"))).token,
        advice,
        false,
      );
    };
    const body = () =>
      h(
        "div.players",
        {},
        h(
          "section",
          {},
          h("h3", {}, "Scan to join"),
          invite,
          h(
            "p.hint",
            {},
            "Each player types a name and picks a free hero. A reset stops this link, and those who have joined stay.",
          ),
          context.button("button", "Reset the link", reset),
        ),
        h(
          "section",
          {},
          h("h3", {}, "At the table"),
          h(
            "ul.list",
            {},
            this.#seats.map((seat) => this.#row(seat)),
          ),
          h(
            "div.actions",
            {},
            context.button("button", "Stream overlay", overlay),
            button("button", "Add a seat…", () => this.#askForSeat()),
            this.#seats.length > 2 && button("button", "Clear seats…", () => this.#askToClear()),
          ),
          h(
            "p",
            {},
            h(
              "a.link",
              { href: `${this.#address}/planarally/scarlog.pam`, download: true },
              "Download the PlanarAlly mod",
            ),
          ),
          setting("player_dice", "Players may enter their own dice"),
          setting("player_sheets", "Players may make their own heroes, and edit their sheets"),
        ),
      );
    context.open({ title: "Players", body, wide: true });
  }

  /** @param {Seat} seat */
  #row(seat) {
    const context = this.#context;
    const { api } = context.table;
    const path = context.table.path(`/seats/${seat.id}`);
    const plays =
      seat.role === "player"
        ? seat.actors.flatMap((id) => context.state.actors[id]?.name ?? []).join(", ") || "No character yet"
        : seat.role === "gm"
          ? "Runs the table"
          : "Watches";
    const base = { name: seat.name, actors: seat.actors };
    const fields = (/** @type {Edit} */ edit) => [
      text("name", "Name", { required: true }),
      ...this.#actorFields(seat, edit),
    ];
    const edit = () =>
      askFor(context, { title: `${seat.name}'s seat`, verb: "Save", base, fields }, (edited) =>
        this.#save(seat, edited).then(() => this.#open()),
      );
    const revoke = () =>
      context.confirm(
        `Revoke ${seat.name}`,
        "Their device is signed out at once. Their characters stay at the table.",
        () => api.delete(path).then(this.#reload),
      );
    return listItem(
      seat.id,
      h("b", {}, seat.name),
      plays,
      h("span.tag", { "data-tag": seat.connected ? "here" : "away" }, seat.connected ? "Connected" : "Away"),
      button("button.link", "Edit", edit, { "aria-label": `Edit ${seat.name}` }),
      seat.id !== context.table.seat.id &&
        button("button.link", "Revoke", revoke, { "aria-label": `Revoke ${seat.name}` }),
    );
  }

  /** For when the link has got into the wrong hands. */
  #askToClear() {
    const { table } = this.#context;
    /** @type {Record<string, (seat: Seat) => boolean>} */
    const kinds = {
      "Players with no character": ({ role, actors }) => role === "player" && !actors.length,
      "Players who are away": ({ role, connected }) => role === "player" && !connected,
      "All players": ({ role }) => role === "player",
      "Every seat but this one": ({ id }) => id !== table.seat.id,
    };
    /** @param {(seat: Seat) => boolean} goes */
    const clear = async (goes) => {
      await table.api.post(table.path("/join-link")); // first, or the seats would fill again
      await this.#read();
      const ids = this.#seats.filter(goes).map(({ id }) => id);
      while (ids.length) await table.api.post(table.path("/seats/revoke"), { seats: ids.splice(0, AT_ONCE) });
      await this.#open();
    };
    const choices = () =>
      Object.entries(kinds).map(([label, goes]) => {
        const count = this.#seats.filter(goes).length;
        const words = `${label} (${count.toLocaleString("en")})`;
        return this.#context.button("button.danger", words, () => clear(goes), { off: !count });
      });
    const warning =
      "This resets the link and revokes the seats that you choose. Characters stay at the table.";
    this.#context.open({
      title: "Clear seats",
      body: () => [h("p", {}, warning), h("div.actions", {}, choices())],
    });
  }

  /** @param {{ id?: string, role?: string, actors: string[] }} seat @param {Edit} edit */
  #actorFields({ id, role, actors }, edit) {
    const context = this.#context;
    const gained = role === "player" ? (edit.actors ?? []).filter((each) => !actors.includes(each)) : [];
    const losers = this.#seats.filter(
      (seat) => seat.id !== id && seat.actors.some((each) => gained.includes(each)),
    );
    const masked = gained.filter((each) => context.state.actors[each]?.visibility === "masked");
    return [
      several("actors", "Plays", { options: context.actorOptions(), shown: role === "player" }),
      check("share", `Share with ${few(losers.map(({ name }) => name))}, rather than take over`, {
        shown: losers.length > 0,
      }),
      check(
        "open",
        `Open ${few(masked.map((each) => context.nameOf(each)))}, so that players see the sheet`,
        {
          initial: true,
          shown: masked.length > 0,
        },
      ),
    ];
  }

  /** Only what was edited is sent, so another GM's edit stands. @param {Pick<Seat, "id" | "name" | "actors">} seat @param {Edit} edit */
  async #save(seat, { name, actors = seat.actors, share, open }) {
    const { table } = this.#context;
    await table.api.patch(table.path(`/seats/${seat.id}`), {
      name: name === seat.name ? undefined : name,
      give: actors.filter((id) => !seat.actors.includes(id)),
      take: seat.actors.filter((id) => !actors.includes(id)),
      share,
      keep_masked: open === false,
    });
  }

  #askForSeat() {
    const { table } = this.#context;
    /** @param {Edit} edit */
    const fields = (edit) => [
      text("name", "Name", { required: true }),
      select("role", "Role", { options: [...named(["player", "spectator"]), ["gm", "GM"]] }),
      ...this.#actorFields({ role: edit.role, actors: [] }, edit),
    ];
    askFor(this.#context, { title: "Add a seat", base: { role: "player" }, fields }, async (edit) => {
      const { name, role } = edit;
      const { seat: id, token } = await table.api.post(table.path("/seats"), { name, role });
      await this.#save({ id, name, actors: [] }, edit);
      await this.#showLink(
        name,
        token,
        `Whoever has this link is ${name}. It is shown only this once.`,
        true,
      );
    });
  }

  /** @param {string} name @param {string} token @param {string} advice @param {boolean} forPhones */
  async #showLink(name, token, advice, forPhones) {
    const invite = await this.#link(token, forPhones);
    this.#context.open({ title: `${name}'s link`, body: () => [invite, h("p", {}, advice)] });
  }
}
