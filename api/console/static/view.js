// The address holds the view, so that Back, a reload, a copied link and the language switch all find it as it was.
//
// A page keeps nothing that the user chose in variables of its own: it reads `view.get("status")` whenever it draws,
// and writes `view.set({ status })`. The usual names are `period`, `q` (the search), `status`, `page` and `row`.
// The period, and the `version` of its close, follow the user through pages whose address has none. For scrolling, see place.js.

import { isDate } from "./periods.js";

/**
 * Null, false and "" leave a name out of the address.
 * @typedef {Record<string, string | number | false | null>} Changes
 */

/** As a `version`: today's figures, though the period is signed. */
export const LIVE = "live";
/** As a `version`: back to the close that stands, if one does. */
export const STANDING = "standing";

/** Announces `change`. */
class View extends EventTarget {
  #path = "";
  #values = new URLSearchParams();
  /** @type {string | null} */
  #period = null;
  /** @type {string | null} */
  #version = null;
  /** @type {string | null} */
  #written = null;
  #keyIsHeld = false;

  constructor() {
    super();
    // Browsers refuse to change the address as often as a held arrow key moves the selection.
    addEventListener("keydown", (event) => this.#holdKey(event.repeat), { capture: true });
    addEventListener("keyup", () => this.#holdKey(false));
    addEventListener("blur", () => this.#holdKey(false));
  }

  /** Take the view from the address, and return the page's path. For the router. */
  open() {
    const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
    this.#path = path;
    this.#values = new URLSearchParams(query);
    this.#written = location.hash;
    this.#period = history.state?.period ?? this.#period;
    if (history.state?.period) this.#version = history.state.version ?? null;
    this.set({});
    return path;
  }

  path() {
    return this.#path;
  }

  /** @param {string} name */
  get(name) {
    return this.#values.get(name);
  }

  /**
   * The value if it is one of `allowed`, or null: an address may have been typed or cut short.
   * @template {string} T
   * @param {string} name
   * @param {T[]} allowed
   */
  oneOf(name, allowed) {
    return allowed.find((value) => value === this.get(name)) ?? null;
  }

  /** The last day of the period that the address names, or of the one seen before, or null. */
  period() {
    return this.#period;
  }

  /** The number of the period's close that is asked for, or LIVE. Null for what the server gives by itself. */
  version() {
    return this.#version;
  }

  /**
   * Change the address in place.
   * @param {Changes} changes
   */
  set(changes) {
    this.#values = this.#changed(changes);
    const period = this.get("period");
    if (period && isDate(period) && period !== this.#period) {
      this.#period = period;
      this.#version = null;
    }
    const version = this.get("version");
    if (version) this.#version = version === LIVE || /^[1-9]\d{0,3}$/.test(version) ? version : null;
    this.#values = this.#changed({ version: period && this.#version });
    this.#write();
    this.dispatchEvent(new Event("change"));
  }

  /**
   * `set` for a filter or a search, whose results begin at their first page.
   * @param {Changes} changes
   */
  filter(changes) {
    this.set({ ...changes, page: null });
  }

  /**
   * The address of this page with some changes. Going there is a step that Back undoes.
   * @param {Changes} changes
   */
  link(changes) {
    const query = this.#changed(changes);
    return query.size ? `#/${this.#path}?${query}` : `#/${this.#path}`;
  }

  /** @param {Changes} changes */
  #changed(changes) {
    const next = new URLSearchParams(this.#values);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === false || value === "") next.delete(name);
      else next.set(name, String(value));
    }
    return next;
  }

  #write() {
    // An answer can come between a click on a link and its `hashchange`, and must not undo the click.
    if (this.#keyIsHeld || location.hash !== this.#written) return;
    const [period, version, address] = [this.#period, this.#version, this.link({})];
    // It takes the browser milliseconds, and a page sets its period several times as it opens.
    if (address === location.hash && history.state?.period === period && history.state.version === version) return;
    history.replaceState({ ...history.state, period, version }, "", address);
    this.#written = location.hash;
  }

  /** @param {boolean} isHeld */
  #holdKey(isHeld) {
    const isReleased = this.#keyIsHeld && !isHeld;
    this.#keyIsHeld = isHeld;
    if (isReleased) this.#write();
  }
}

export const view = new View();
