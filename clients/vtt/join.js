// Signing in with a seat's link, or with the table's invitation.
import { Api, connect, parseLink } from "/client/scarlog.js";
import { button, h } from "/web/lib/dom.js";
import { formView, labelled } from "/web/lib/form.js";
import { Screen } from "/web/lib/screen.js";
import { landing, showInvitation } from "/web/screens/join.js";

/** @param {Element} root @param {import("./seat.js").Seat} seat */
export function showJoin(root, seat) {
  let link = "";
  const enter = async () => {
    // The link may name this server by another address, such as its local one.
    const { token } = parseLink(link);
    try {
      (await connect(`${location.origin}/join#${token}`)).close();
    } catch (error) {
      if (/** @type {any} */ (error).code !== "unauthorized") throw error;
      const api = new Api(location.origin, token);
      const invitation = await api.get("/v1/join").catch(() => {
        throw new Error("This link does not open a table. Ask your GM for a new one.");
      });
      return showInvitation(root, api, invitation, async (seated) => seat.signIn(seated.token));
    }
    seat.signIn(token);
  };
  const oninput = (/** @type {any} */ event) => {
    link = event.target.value;
  };
  const fields = [
    // Masked, since a map is often on a shared screen.
    labelled("Your link", h("input", { type: "password", required: true, autocomplete: "off", oninput })),
    h("p.hint", {}, "Paste your seat's link or the table's invitation. A GM makes both under Players."),
  ];
  const wayBack = () => {
    const { left } = seat;
    if (!left) return null;
    const forget = screen.update(() => seat.forgetLeft());
    return h(
      "div.answers",
      {},
      screen.button("button.gold", `Sign back in as ${left.name}`, async () => seat.signIn(left.token)),
      button("button.link", "Forget that seat", forget),
    );
  };
  /** @type {Screen} */
  const screen = new Screen(root, () =>
    landing("Take your seat", [wayBack(), formView(screen, fields, "Sign in", enter)]),
  );
}
