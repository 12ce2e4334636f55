// Every screen is a function from state to a tree of `h` nodes. `render` changes only the elements that
// differ, so an update never moves the focus or wipes a field, and users' text is only ever text.

/**
 * @typedef {Record<string, any>} Props Attributes, `onclick` and the like, and three of our own: `key`
 *   follows a node through a list, `vars` sets CSS variables, and `mounted` is called with a new element.
 * @typedef {{ tag: string, props: Props, children: (View | string)[] }} View
 * @typedef {View | string | number | boolean | null | undefined | Children} Child
 * @typedef {Child[]} Children
 * @typedef {{ view: View | string, node: any, children: Map<unknown, Drawn> }} Drawn
 */

/** @type {WeakMap<Element, Map<unknown, Drawn>>} */
const roots = new WeakMap();

/**
 * @param {string} tag With its classes, such as `button.primary`.
 * @param {Props} [props]
 * @param {Child[]} children
 * @returns {View}
 */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: flatten(children) };
}

/**
 * One that submits no form. A button that changes the table is a `Screen`'s, which guards against double taps.
 * @param {string} tag @param {Child} label @param {(event: any) => unknown} onclick @param {Props} [props]
 */
export function button(tag, label, onclick, props) {
  return h(tag, { type: "button", onclick, ...props }, label);
}

/** @param {Element} root @param {Child} content */
export function render(root, content) {
  /** @type {(() => void)[]} */
  const mounted = [];
  const focused = ancestry(
    root.contains(root.ownerDocument.activeElement) ? root.ownerDocument.activeElement : null,
  );
  roots.set(root, patchChildren(root, roots.get(root) ?? new Map(), flatten([content]), mounted));
  if (focused[0] && !focused[0].isConnected) keepFocusNear(focused);
  for (const call of mounted) call();
}

/** @param {Element | null} element @returns {Element[]} */
function ancestry(element) {
  return element ? [element, ...ancestry(element.parentElement)] : [];
}

/** When the focused element goes, Tab must go on from its place, and not from the top. @param {Element[]} lost */
function keepFocusNear(lost) {
  const near = /** @type {HTMLElement | undefined} */ (lost.find((each) => each.isConnected));
  if (!near || near.ownerDocument.activeElement !== near.ownerDocument.body) return;
  if (!near.hasAttribute("tabindex")) near.tabIndex = -1;
  near.focus({ preventScroll: true });
}

/** @param {Child[]} children @returns {(View | string)[]} */
function flatten(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return flatten(child);
    if (typeof child === "number") return [String(child)];
    return child && child !== true ? [child] : [];
  });
}

/**
 * @param {Element} parent @param {Map<unknown, Drawn>} old @param {(View | string)[]} views
 * @param {(() => void)[]} mounted
 */
function patchChildren(parent, old, views, mounted) {
  /** @type {Map<unknown, Drawn>} */
  const now = new Map();
  /** @type {Map<string, number>} */
  const seen = new Map();
  for (const view of views) {
    // Without a key, a node is known by its tag and classes, so a notice above a form does not displace it.
    const name = typeof view === "string" ? "" : `${view.tag} ${view.props.key ?? ""}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    const key = `${seen.get(name)} ${name}`;
    now.set(key, patch(old.get(key) ?? create(view, mounted), view, mounted));
  }
  for (const [key, { node }] of old) if (!now.has(key)) node.remove();

  let next = parent.firstChild;
  for (const { node } of now.values()) {
    // Moving an element blurs it, so the others go around the one that has the focus.
    if (node === next || (node.parentNode && node.contains(parent.ownerDocument.activeElement))) {
      next = node.nextSibling;
    } else parent.insertBefore(node, next);
  }
  return now;
}

/** @param {View | string} view @param {(() => void)[]} mounted @returns {Drawn} */
function create(view, mounted) {
  if (typeof view === "string") return { view, node: document.createTextNode(view), children: new Map() };
  const [name, ...classes] = view.tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  if (view.props.mounted) mounted.push(() => view.props.mounted(node));
  return { view: h(view.tag), node, children: new Map() };
}

/** @param {Drawn} drawn @param {View | string} view @param {(() => void)[]} mounted @returns {Drawn} */
function patch(drawn, view, mounted) {
  const { node, view: old } = drawn;
  if (view === old) return drawn;
  if (typeof view === "string" || typeof old === "string") {
    node.data = view;
    return { ...drawn, view };
  }
  const children = patchChildren(node, drawn.children, view.children, mounted);
  for (const name of Object.keys({ ...old.props, ...view.props })) {
    const value = view.props[name];
    if (name === "checked") node.checked = Boolean(value);
    else if (name === "value") setValue(node, String(value ?? ""));
    else if (value !== old.props[name]) setProp(node, name, value);
  }
  return { view, node, children };
}

/** What someone is typing is theirs until they leave the field. @param {any} node @param {string} value */
function setValue(node, value) {
  const typing = node === node.ownerDocument.activeElement && node.type !== "range" && !node.options;
  if (node.tagName === "OPTION") node.setAttribute("value", value);
  else if (!typing && node.value !== value) node.value = value;
}

/** @param {any} node @param {string} name @param {any} value */
function setProp(node, name, value) {
  if (name === "key" || name === "mounted") return;
  if (name.startsWith("on")) node[name] = value;
  else if (name === "vars") for (const each in value) node.style.setProperty(`--${each}`, value[each]);
  else if (value === undefined || value === null) node.removeAttribute(name);
  else if (typeof value === "boolean" && !name.startsWith("aria-")) node.toggleAttribute(name, value);
  else node.setAttribute(name, value);
}
