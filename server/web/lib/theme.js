import { button } from "./dom.js";
import { recall, remember } from "./keyring.js";

const system = matchMedia("(prefers-color-scheme: dark)");

/** The device's own theme, unless another was chosen here. */
export function followTheme() {
  system.onchange = followTheme;
  document.documentElement.dataset.theme = recall("theme") ?? (system.matches ? "dark" : "light");
}

export function themeButton() {
  const onclick = () => {
    const { dataset } = document.documentElement;
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    remember("theme", dataset.theme);
  };
  return button("button.theme", null, onclick, { "aria-label": "Light or dark", title: "Light or dark" });
}
