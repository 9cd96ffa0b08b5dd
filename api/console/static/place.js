// The reader's place on a page: how far `main` and every element with a `data-key` are scrolled, and which details
// are open. Each entry of the browser's history has its own, and gets it back on Back, Forward or a reload.

import { moveTo, POSITIONED, positionOf } from "./dom.js";
import { session } from "./session.js";

/** @import { Position } from "./dom.js" */

const KEY = "oborotka.positions";
const PLACES_KEPT = 50;

/**
 * By entry of the history, and then by the key of an element.
 * @type {Map<number, Record<string, Position>>}
 */
const places = new Map(JSON.parse(sessionStorage.getItem(KEY) ?? "[]"));
/** @type {number | null} */
let openEntry = null;
let returning = new AbortController();

/** A table's own key is its label, which the language switch changes. So tables go by their order. */
function keyedElements() {
  const keyed = [];
  let tables = 0;
  for (const element of document.querySelectorAll(`main, main ${POSITIONED}`)) {
    const key = element.matches(".scroller") ? `table ${tables++}` : element.getAttribute("data-key");
    keyed.push({ key: key ?? "main", element });
  }
  return keyed;
}

/** Call while the page that is being left is still on the screen. */
export function leavePlace() {
  if (openEntry === null) return;
  /** @type {Record<string, Position>} */
  const place = {};
  for (const { key, element } of keyedElements()) {
    const position = positionOf(element);
    if (position.left || position.top || position.open) place[key] = position;
  }
  // Set anew, it is the last to be dropped.
  places.delete(openEntry);
  places.set(openEntry, place);
}

/**
 * The page's parts arrive one by one, so each is scrolled as soon as it can be, until the reader takes over.
 * @param {HTMLElement} main
 */
export function returnToPlace(main) {
  /** @type {number} */
  const entry = history.state?.entry ?? Math.random();
  if (!history.state?.entry) history.replaceState({ ...history.state, entry }, "");
  openEntry = entry;
  const wanted = new Map(Object.entries(places.get(entry) ?? {}));
  const arrivals = new MutationObserver(() => {
    reachPositions(wanted);
    if (!wanted.size) returning.abort();
  });
  returning.abort();
  returning = new AbortController();
  returning.signal.addEventListener("abort", () => arrivals.disconnect());
  for (const name of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(name, () => returning.abort(), { signal: returning.signal });
  }
  if (wanted.size) arrivals.observe(main, { childList: true, subtree: true });
}

/** @param {Map<string, Position>} wanted loses those that are reached */
function reachPositions(wanted) {
  for (const { key, element } of keyedElements()) {
    const position = wanted.get(key);
    if (!position) continue;
    moveTo(element, position);
    const distance = Math.abs(element.scrollLeft - position.left) + Math.abs(element.scrollTop - position.top);
    if (distance < 2) wanted.delete(key);
  }
}

addEventListener("pagehide", () => {
  if (!session.user) return;
  leavePlace();
  sessionStorage.setItem(KEY, JSON.stringify([...places].slice(-PLACES_KEPT)));
});
