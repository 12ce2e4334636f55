// Before the table: the join link's form, and what to say when there is no way in.
import { h } from "../lib/dom.js";
import { formView, labelled, tick } from "../lib/form.js";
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
 * @param {{ name: string, player_sheets: boolean } & Record<"heroes" | "taken", { id: string, name: string }[]>} invitation
 * @param {(seated: { table: string, seat: string, token: string }, name: string) => Promise<void>} joined
 */
export function showInvitation(root, api, invitation, joined) {
  let { heroes, taken } = invitation;
  let name = "";
  /** @type {{ actor?: string, claim?: string }} */
  let wish = {};
  // The GM may still be adding heroes, and other players taking them.
  const refresh = async () => {
    ({ heroes, taken } = await api.get("/v1/join"));
    screen.draw();
  };
  const watching = setInterval(
    () => refresh().catch((error) => error.code === "unauthorized" && clearInterval(watching)),
    5000,
  );
  const join = async () => {
    const seated = await api.post("/v1/join", { name: name.trim(), ...wish }).catch(async (error) => {
      await refresh().catch(() => {}); // if only the answer was lost, the hero can now be asked back
      throw error;
    });
    clearInterval(watching);
    await joined(seated, name.trim());
  };
  /** @param {typeof wish} chosen @param {string} label */
  const choice = (chosen, label) => {
    const onchange = () => {
      wish = chosen;
    };
    return tick(label, { type: "radio", name: "hero", required: true, onchange }, JSON.stringify(chosen));
  };
  const oninput = (/** @type {any} */ event) => {
    name = event.target.value;
  };
  /** @type {Screen} */
  const screen = new Screen(root, () => {
    const fields = [
      labelled(
        "Your name",
        h("input", { required: true, maxlength: 200, autocomplete: "given-name", oninput }),
      ),
      h(
        "fieldset.heroes",
        {},
        h("legend", {}, "Your hero"),
        heroes.map((hero) => choice({ actor: hero.id }, hero.name)),
        choice(
          {},
          invitation.player_sheets
            ? "I will make one, or the GM will give me one"
            : "The GM will give me one",
        ),
        taken.length > 0 &&
          h(
            "p.hint",
            {},
            "Played here before, on another phone or with another link? Ask for your seat back.",
          ),
        taken.map((hero) => choice({ claim: hero.id }, `I play ${hero.name}`)),
      ),
    ];
    return landing(`Join ${invitation.name}`, formView(screen, fields, "Join the table", join));
  });
}
