// Controls that keep their value in the address. Each goes back to the first page, then calls `onChange`.
// Make a search box once, outside any region, so that a live update leaves the typing alone.

import { h } from "../dom.js";
import { isDate } from "../periods.js";
import { view } from "../view.js";

const changing = (name, onChange, valueOf = (control) => control.value) => (event) => {
  view.filter({ [name]: valueOf(event.target) });
  onChange();
};

/** Its text is `view.get("q")`. */
export const searchBox = (label, placeholder, onChange) =>
  h("input", { type: "search", value: view.get("q"), maxlength: 200, placeholder, "aria-label": label, "data-key": "search", oninput: changing("q", onChange) });

/** `view.get(name)` is "1" or null. */
export function checkFilter(name, label, onChange) {
  const onchange = changing(name, onChange, (box) => box.checked && 1);
  return h("label.choice", h("input", { type: "checkbox", checked: Boolean(view.get(name)), "data-key": name, onchange }), label);
}

/** `options` are `[value, label]`, and the first has the value "" for no filter. */
export function selectFilter(name, label, options, onChange) {
  const option = ([value, text]) => h("option", { value, selected: value === view.get(name) }, text);
  return h("select.filter", { "aria-label": label, "data-key": name, onchange: changing(name, onChange) }, options.map(option));
}

export function dateFilter(name, label, onChange) {
  const onchange = changing(name, onChange, (input) => isDate(input.value) && input.value);
  return h("label.choice", h("span.muted", label), h("input", { type: "date", value: view.get(name), max: "2999-12-31", "data-key": name, onchange }));
}
