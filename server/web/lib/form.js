// A form is a list of fields, each of which names a place in the JSON that it will send.
import { button, h } from "./dom.js";
import { Shown, sentence, title } from "./words.js";

/**
 * @typedef {import("./dom.js").Child} Child
 * @typedef {import("./screen.js").Screen} Screen
 * @typedef {[value: any, label: string]} Option
 *
 * @typedef {object} Field
 * @property {"text" | "number" | "select" | "check" | "several" | "lines" | "rows" | "dice"} kind
 * @property {string[]} path
 * @property {string} label
 * @property {any} [initial] Shown until it is edited, but sent only if `required`.
 * @property {boolean} [required]
 * @property {boolean} [clears] Emptied, it sends null rather than nothing.
 * @property {boolean} [shown] If false, it is not sent either.
 * @property {string} [group] A heading.
 * @property {boolean} [folded]
 * @property {string} [hint]
 * @property {Option[]} [options]
 * @property {boolean} [inverted] A box that is ticked for `false`.
 * @property {boolean} [ordered]
 * @property {number} [min]
 * @property {number} [max]
 * @property {boolean} [fractions]
 * @property {number} [count] Of dice.
 * @property {Field[]} [row]
 */

/** @param {Field["kind"]} kind */
function maker(kind) {
  /** @type {(path: string | string[], label: string, more?: Partial<Field>) => Field} */
  return (path, label, more) => ({
    kind,
    path: typeof path === "string" ? path.split(".") : path,
    label,
    ...more,
  });
}

export const text = maker("text");
export const select = maker("select");
export const check = maker("check");
export const several = maker("several");

/** @param {string[]} names @returns {Option[]} */
export function named(names) {
  return names.map((name) => [name, title(name)]);
}

/** Only what is edited is laid over the base, so a form never writes back values that have gone stale. */
export class Form {
  /** @type {Map<string, any>} */
  #edits = new Map();
  /** @type {{ key: string, text: string } | undefined} */
  #flaw;
  #fields;
  #changed;

  /** @param {any} base @param {(value: any) => Field[]} fields @param {() => void} changed */
  constructor(base, fields, changed) {
    this.base = base;
    this.#fields = fields;
    this.#changed = changed;
  }

  get value() {
    const value = structuredClone(this.base);
    for (const field of this.#allFields()) {
      if (field.shown === false) put(value, field.path, undefined);
      else if (field.required || this.#edits.has(String(field.path)))
        put(value, field.path, this.#sent(field));
    }
    return value;
  }

  /** @returns {Child} */
  view() {
    const fields = this.shownFields();
    const flawed = fields.find(({ path }) => String(path) === this.#flaw?.key);
    return [...new Set(fields.map((field) => field.group))].map((group) => {
      const controls = fields
        .filter((field) => field.group === group)
        .map((field) => [
          control(field, this.#shown(field), (value) => this.edit(field.path, value)),
          field === flawed &&
            h("p.flaw", { role: "alert", key: this.#flaw?.text, mounted: pointAtField }, this.#flaw?.text),
        ]);
      const grid = h("div.fields", {}, controls);
      if (!group) return grid;
      if (!fields.some((field) => field.group === group && field.folded)) return fieldset(group, grid, group);
      return h("details", { key: group }, h("summary", {}, group), grid);
    });
  }

  /** @param {string[]} path @param {any} value */
  edit(path, value) {
    const field = this.#allFields().find((each) => String(each.path) === String(path));
    this.#edits.delete(String(path));
    this.#flaw = undefined;
    // A box that is put back as it was has not been edited, so it still follows the other fields.
    if (field?.kind !== "check" || (value !== undefined && Boolean(this.#shown(field)) !== value))
      this.#edits.set(String(path), value);
    this.#changed();
  }

  get isEdited() {
    return this.#edits.size > 0;
  }

  shownFields() {
    return this.#allFields().filter((field) => field.shown !== false);
  }

  /** Such as "claws +8, Non-lethal". */
  inWords() {
    const words = this.shownFields().map((field) => {
      const value = this.#shown(field);
      if (field.kind === "check") return Boolean(value) !== Boolean(field.inverted) && field.label;
      if (field.kind === "select") return value && field.options?.find(([each]) => each === value)?.[1];
      return (value || (value === 0 && field.required)) && `${field.label} ${value}`;
    });
    return words.filter(Boolean).join(", ");
  }

  /**
   * Show a refusal at its field, in the labels' words. It throws, so that the form stays open.
   * @param {any} error @returns {never}
   */
  blame = (error) => {
    if (error instanceof Shown) throw error;
    const fields = this.shownFields();
    /** @param {string} name A path, or its end. The field of a list stands for all that is in it. */
    const named = (name) =>
      fields.find(({ path }) => `.${path.join(".")}`.endsWith(`.${name}`)) ??
      fields.find(({ path }) => name.startsWith(`${path.join(".")}.`));
    const text = sentence(error, (name) => named(name)?.label);
    const field = error.field && named(error.field);
    if (!field) throw Object.assign(new Error(text), { code: error.code });
    this.#flaw = { key: String(field.path), text };
    throw new Shown();
  };

  /** A choice that is no longer on offer may have been renamed. @param {Field[]} before */
  followOptions(before) {
    for (const field of this.#allFields()) {
      const [now, then] = [field, before.find(({ path }) => String(path) === String(field.path))].map(
        (each) => (each?.options ?? []).map(([value]) => value),
      );
      const value = this.#shown(field);
      if (field.kind === "select" && then.includes(value) && !now.includes(value))
        this.#edits.set(String(field.path), now[now.length === then.length ? then.indexOf(value) : 0]);
    }
  }

  #allFields() {
    const draft = structuredClone(this.base);
    for (const field of this.#fields(this.base)) {
      if (this.#edits.has(String(field.path))) put(draft, field.path, this.#sent(field));
    }
    return this.#fields(draft);
  }

  /** @param {Field} field */
  #sent(field) {
    const value = this.#shown(field);
    if (field.kind !== "dice") return value ?? (field.clears ? null : undefined);
    const faces = value.filter(Boolean);
    return faces.length ? faces : undefined;
  }

  /** @param {Field} field */
  #shown(field) {
    if (this.#edits.has(String(field.path))) return this.#edits.get(String(field.path));
    const given = field.path.reduce(
      (value, key) => (value && Object.hasOwn(value, key) ? value[key] : undefined),
      this.base,
    );
    return given === undefined ? field.initial : given;
  }
}

/**
 * @param {Screen} screen @param {Child} content @param {string | null} label
 * @param {() => Promise<unknown>} submit
 */
export function formView(screen, content, label, submit) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    screen.tap(submit);
  };
  // A browser cannot point at a bad field that is folded away.
  const mounted = (/** @type {HTMLElement} */ form) =>
    form.addEventListener(
      "invalid",
      (/** @type {any} */ { target }) => target.closest("details")?.setAttribute("open", ""),
      true,
    );
  const footer = label && h("footer", {}, h("button.primary", { "aria-disabled": screen.busy }, label));
  return h("form", { onsubmit, mounted }, content, footer);
}

/**
 * Ask for some values in a dialog, which stays open with them if `submit` fails.
 * @param {Screen} screen
 * @param {{ title: string, verb?: string, note?: string, base?: any, fields: (value: any) => Field[] }} ask
 * @param {(value: any) => Promise<unknown>} submit
 */
export function askFor(screen, { title, verb = title, note, base = {}, fields }, submit) {
  const form = new Form(base, fields, screen.draw);
  const done = () =>
    submit(form.value).then(() => screen.dialog?.body === body && screen.close(), form.blame);
  /** @returns {Child} */
  const body = () => formView(screen, [note && h("p.hint", {}, note), form.view()], verb, done);
  screen.open({ title, body });
}

/** @param {HTMLElement} flaw It follows its field. */
function pointAtField(flaw) {
  flaw.closest("details")?.setAttribute("open", "");
  /** @type {HTMLElement | undefined} */ (
    flaw.previousElementSibling?.querySelector("input, select, textarea") ?? undefined
  )?.focus();
  flaw.scrollIntoView({ block: "nearest" });
}

/** @param {any} target @param {string[]} path @param {any} value */
function put(target, [key, ...rest], value) {
  if (rest.length) {
    const inner = Object.assign(Object.create(null), target[key]); // an actor's id may be any word
    put(inner, rest, value);
    put(target, [key], Object.keys(inner).length ? inner : undefined);
  } else if (value === undefined) delete target[key];
  else target[key] = value;
}

/** @param {Field} field @param {any} value @param {(value: any) => void} set @returns {Child} */
function control(field, value, set) {
  const { kind, label, required, options = [] } = field;
  const key = String(field.path);
  const asField = (/** @type {Child} */ input) =>
    h(`label.field.${kind}`, { key }, h("span", {}, label), input, field.hint && h("small", {}, field.hint));
  /** @param {(input: HTMLInputElement) => any} read */
  const on = (read) => (/** @type {any} */ event) => set(read(event.target));

  switch (kind) {
    case "text": {
      const oninput = on((input) => input.value.trim() || undefined);
      const autofocus = required && !value;
      const [maxlength, list] = [field.max ?? 200, options.length ? `list-${key}` : undefined];
      const suggestions = options.map(([each]) => h("option", { value: each }));
      return asField([
        h("input", { value, required, autofocus, maxlength, list, autocomplete: "off", oninput }),
        list && h("datalist", { id: list }, suggestions),
      ]);
    }
    case "number": {
      const { min, max } = field;
      const step = field.fractions ? "any" : undefined;
      const oninput = on((input) => (input.value === "" ? undefined : input.valueAsNumber));
      const onfocus = (/** @type {any} */ event) => event.target.select();
      const inputmode = (min ?? -1) >= 0 && !step ? "numeric" : undefined; // a phone's number pad has no minus
      return asField(
        h("input", { type: "number", value, required, min, max, step, inputmode, oninput, onfocus }),
      );
    }
    case "dice": {
      const faces = Array.from({ length: field.count ?? 1 }, (_, index) => value?.[index]);
      const inputs = faces.map((face, index) => {
        /** @type {Field} */
        const one = {
          ...field,
          kind: "number",
          label: faces.length > 1 ? `Die ${index + 1}` : label,
          path: [key, `${index}`],
        };
        return control(one, face, (typed) => set(faces.map((each, at) => (at === index ? typed : each))));
      });
      return faces.length > 1 ? fieldset(label, h("div.fields", {}, inputs), key) : inputs;
    }
    case "select": {
      const onchange = on((input) => options.find(([each]) => String(each ?? "") === input.value)?.[0]);
      const list = options.map(([each, name]) => h("option", { key: each, value: each }, name));
      return asField(h("select", { value, required, onchange }, list));
    }
    case "lines": {
      const oninput = on((input) => input.value.split("\n").flatMap((line) => line.trim() || []));
      return asField(h("textarea", { value: value?.join("\n"), rows: 6, oninput }));
    }
    case "check": {
      const invert = Boolean(field.inverted);
      const onchange = on((input) => input.checked !== invert);
      return tick(label, { checked: Boolean(value) !== invert, onchange }, key);
    }
    case "several": {
      /** @type {any[]} */
      const chosen = value ?? [];
      const ticks = options.map(([each, name]) => {
        const onchange = on((input) =>
          input.checked ? [...chosen, each] : chosen.filter((other) => other !== each),
        );
        const place = field.ordered && chosen.indexOf(each) + 1;
        const words = [h("span", {}, name), place && h("b", {}, place)];
        return tick(words, { checked: chosen.includes(each), onchange }, each);
      });
      return h(
        "fieldset.several",
        { key },
        h("legend", {}, label),
        h("div", {}, ticks),
        field.hint && h("small", {}, field.hint),
      );
    }
    case "rows":
      return rowsControl(field, value ?? [], set);
  }
}

/** @param {Child} label @param {import("./dom.js").Props} input A checkbox's, unless it has a `type`. @param {string} [key] */
export function tick(label, input, key) {
  return h("label.tick", { key }, h("input", { type: "checkbox", ...input }), label);
}

/** @param {string} label @param {Child} input @param {string} [hint] */
export function labelled(label, input, hint) {
  return h("label.field", {}, h("span", {}, label), input, hint && h("small", {}, hint));
}

/** @param {string} legend @param {Child} content @param {string} [key] */
export function fieldset(legend, content, key) {
  return h("fieldset", { key }, h("legend", {}, legend), content);
}

/** @param {Field} field @param {any[]} items @param {(value: any) => void} set */
function rowsControl(field, items, set) {
  const [fields, noun] = [field.row ?? [], field.label.toLowerCase().replace(/s$/, "")];
  const views = items.map((item, index) => {
    /** @param {any[]} replacement */
    const replace = (...replacement) =>
      set(items.flatMap((each, at) => (at === index ? replacement : [each])));
    return h(
      "div.fields.row",
      { role: "group", "aria-label": `${title(noun)} ${index + 1}` },
      fields.map(({ path: [name], ...each }) =>
        control({ path: [name], ...each }, name in item ? item[name] : each.initial, (value) =>
          replace({ ...item, [name]: value ?? undefined }),
        ),
      ),
      button("button.quiet", `Remove ${noun}`, () => replace()),
    );
  });
  const blank = Object.fromEntries(
    fields.filter((each) => each.required).map(({ path, initial }) => [path[0], initial]),
  );
  const add = button("button", `Add a${/^[aeiou]/.test(noun) ? "n" : ""} ${noun}`, () =>
    set([...items, blank]),
  );
  return h("div.rows", { key: String(field.path) }, views, add);
}
