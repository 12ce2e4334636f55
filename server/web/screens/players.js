// The GM's view of the seats: the QR code, who is here, and whom they play.
import { h } from "../lib/dom.js";
import { askFor, named, select, several, text } from "../lib/form.js";

/** @typedef {import("/client/scarlog.js").Seat & { connected: boolean }} Seat */

const POLL = 3000; // milliseconds
const AT_ONCE = 2000; // seats that one request may revoke

export class Players {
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
    return h("button", { type: "button", onclick: () => this.#context.attempt(() => this.#open()) }, label);
  }

  async #read() {
    const { table } = this.#context;
    ({ seats: this.#seats, join_code: this.#code } = await table.api.get(table.path("/seats")));
  }

  /** A link that other devices can follow, and its QR code. @param {string} token @param {boolean} [forPhones] */ async #link(
    token,
    forPhones = true,
  ) {
    const { table } = this.#context;
    const loopback = /^(localhost|127\..*|\[::1?\]|0\.0\.0\.0)$/.test(location.hostname);
    const lan = loopback ? (await table.api.get("/v1/address")).lan_url : location.origin;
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
              ". Nothing is lost.",
            ),
      h("label.field", {}, h("span", {}, "Link"), h("input", { readonly: true, value: link, onfocus })),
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
    const setDice = (/** @type {any} */ { target: { checked } }) =>
      context.attempt(() => api.patch(context.table.path(), { player_dice: checked }));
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
            context.button("button", "Stream overlay", () =>
              this.#add({ name: "Overlay", role: "spectator" }),
            ),
            h("button", { type: "button", onclick: () => this.#askForSeat() }, "Add a seat…"),
            this.#seats.length > 2 &&
              h("button", { type: "button", onclick: () => this.#askToClear() }, "Clear seats…"),
          ),
          h(
            "label.tick",
            {},
            h("input", { type: "checkbox", checked: context.table.info.player_dice, onchange: setDice }),
            "Players may enter their own dice",
          ),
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
        ? seat.actors.map((id) => context.nameOf(id)).join(", ") || "No character yet"
        : seat.role === "gm"
          ? "Runs the table"
          : "Watches";
    const base = { name: seat.name, actors: seat.actors };
    const fields = () => [text("name", "Name", { required: true }), this.#actorsField(seat.role)];
    const edit = () =>
      askFor(context, { title: `${seat.name}'s seat`, verb: "Save", base, fields }, (edited) =>
        api.patch(path, edited).then(() => this.#open()),
      );
    const revoke = () =>
      context.confirm(
        `Revoke ${seat.name}`,
        "Their device is signed out at once. Their characters stay at the table.",
        () => api.delete(path).then(this.#reload),
      );
    return h(
      "li",
      { key: seat.id },
      h("div", {}, h("b", {}, seat.name), h("p.hint", {}, plays)),
      h("span.tag", { "data-tag": seat.connected ? "here" : "away" }, seat.connected ? "Connected" : "Away"),
      h("button.link", { type: "button", "aria-label": `Edit ${seat.name}`, onclick: edit }, "Edit"),
      seat.id !== context.table.seat.id &&
        h("button.link", { type: "button", "aria-label": `Revoke ${seat.name}`, onclick: revoke }, "Revoke"),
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

  /** @param {string} role */
  #actorsField(role) {
    return several("actors", "Plays", { options: this.#context.actorOptions(), shown: role === "player" });
  }

  #askForSeat() {
    /** @param {{ role: string }} seat */
    const fields = ({ role }) => [
      text("name", "Name", { required: true }),
      select("role", "Role", { options: [...named(["player", "spectator"]), ["gm", "GM"]] }),
      this.#actorsField(role),
    ];
    askFor(this.#context, { title: "Add a seat", base: { role: "player" }, fields }, (seat) =>
      this.#add(seat),
    );
  }

  /** @param {{ name: string, role: string }} seat */
  async #add(seat) {
    const { table } = this.#context;
    const invite = await this.#link(
      (await table.api.post(table.path("/seats"), seat)).token,
      seat.role !== "spectator",
    );
    const advice =
      seat.role === "spectator"
        ? "In OBS, add a Browser source with this link. Its background is transparent."
        : `Whoever has this link is ${seat.name}.`;
    this.#context.open({
      title: `${seat.name}'s link`,
      body: () => [invite, h("p", {}, advice, " It is shown only this once.")],
    });
  }
}
