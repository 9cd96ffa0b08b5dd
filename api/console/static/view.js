// The address holds the view, so that Back, a reload, a copied link and the language switch all find it as it was.
//
// A page keeps nothing that the user chose in variables of its own: it reads `view.get("status")` whenever it draws,
// and writes `view.set({ status })`. The usual names are `period`, `q` (the search), `status`, `page` and `row`.
// The period also follows the user through pages whose address has none. For scrolling, see place.js.

import { isDate } from "./periods.js";

let [path, values, period] = ["", new URLSearchParams(), null];
let written = null;
let keyIsHeld = false;

export const view = Object.assign(new EventTarget(), {
  /** Take the view from the address, and return the page's path. For the router. */
  open() {
    const [first, query] = location.hash.replace(/^#\/?/, "").split("?");
    [path, values, written] = [first, new URLSearchParams(query), location.hash];
    period = history.state?.period ?? period;
    this.set({});
    return path;
  },

  path: () => path,

  /** A text, or null. */
  get: (name) => values.get(name),

  /** The value if it is one of `allowed`, or null: an address may have been typed or cut short. */
  oneOf: (name, allowed) => (allowed.includes(values.get(name)) ? values.get(name) : null),

  /** The last day of the period that the address names, or of the one seen before, or null. */
  period: () => period,

  /** Change the address in place. Null, false and "" leave a name out. Announces a `change`. */
  set(changes) {
    values = changed(changes);
    if (isDate(values.get("period"))) period = values.get("period");
    write();
    this.dispatchEvent(new Event("change"));
  },

  /** `set` for a filter or a search, whose results begin at their first page. */
  filter(changes) {
    this.set({ ...changes, page: null });
  },

  /** The address of this page with some changes. Going there is a step that Back undoes. */
  link: (changes) => address(changed(changes)),
});

function changed(changes) {
  const next = new URLSearchParams(values);
  for (const [name, value] of Object.entries(changes)) {
    if (value == null || value === false || value === "") next.delete(name);
    else next.set(name, value);
  }
  return next;
}

const address = (query) => `#/${path}${query.size ? `?${query}` : ""}`;

function write() {
  // An answer can come between a click on a link and its `hashchange`, and must not undo the click.
  if (keyIsHeld || location.hash !== written) return;
  history.replaceState({ ...history.state, period }, "", address(values));
  written = location.hash;
}

// Browsers refuse to change the address as often as a held arrow key moves the selection.
addEventListener("keydown", (event) => (keyIsHeld = event.repeat), { capture: true });
for (const name of ["keyup", "blur"]) {
  addEventListener(name, () => {
    if (!keyIsHeld) return;
    keyIsHeld = false;
    write();
  });
}
