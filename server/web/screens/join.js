// Before the table: the join link's form, and what to say when there is no way in.
import { h } from "../lib/dom.js";
import { formView } from "../lib/form.js";
import { Screen } from "../lib/screen.js";
import { masthead } from "./frame.js";

/** @param {string} title @param {import("../lib/dom.js").Child} content */
export function landing(title, content) {
  return h(
    "div.landing",
    {},
    masthead("Scarlog"),
    h(
      "main",
      {},
      h(
        "div.seascape",
        {},
        h("h2", {}, title),
        h("img", { src: "/web/seascape.svg", alt: "", width: 520, height: 186 }),
      ),
      h("div.quay", {}, content),
    ),
  );
}

/** @param {Element} root @param {string} title @param {string} advice */
export function showMessage(root, title, advice) {
  new Screen(root, () => landing(title, h("p", { role: "status" }, advice)));
}

/**
 * @param {Element} root @param {import("/client/scarlog.js").Api} api With the join code.
 * @param {{ name: string, heroes: { id: string, name: string }[] }} invitation
 * @param {(seated: { table: string, seat: string, token: string }, name: string) => Promise<void>} joined
 */
export function showInvitation(root, api, invitation, joined) {
  let { heroes } = invitation;
  let name = "";
  /** @type {string | undefined} */
  let actor;
  // The GM may still be adding heroes, and other players taking them.
  const refresh = async () => {
    ({ heroes } = await api.get("/v1/join"));
    screen.draw();
  };
  const watching = setInterval(
    () => refresh().catch((error) => error.code === "unauthorized" && clearInterval(watching)),
    5000,
  );
  const join = async () => {
    const seated = await api.post("/v1/join", { name: name.trim(), actor }).catch(async (error) => {
      if (error.code === "refused") await refresh();
      throw error;
    });
    clearInterval(watching);
    await joined(seated, name.trim());
  };
  /** @param {string | undefined} id @param {string} label */
  const choice = (id, label) => {
    const onchange = () => {
      actor = id;
    };
    return h(
      "label.tick",
      { key: id },
      h("input", { type: "radio", name: "hero", required: true, onchange }),
      label,
    );
  };
  const oninput = (/** @type {any} */ event) => {
    name = event.target.value;
  };
  /** @type {Screen} */
  const screen = new Screen(root, () => {
    const fields = [
      h(
        "label.field",
        {},
        h("span", {}, "Your name"),
        h("input", { required: true, maxlength: 200, autocomplete: "given-name", oninput }),
      ),
      h(
        "fieldset.heroes",
        {},
        h("legend", {}, "Your hero"),
        heroes.map((hero) => choice(hero.id, hero.name)),
        choice(undefined, "The GM will give me one"),
      ),
    ];
    return landing(`Join ${invitation.name}`, formView(screen, fields, "Join the table", join));
  });
}
