// The reader's place on a page: how far `main` and every element with a `data-key` are scrolled, and which details
// are open. Each entry of the browser's history has its own, and gets it back on Back, Forward or a reload.

import { session } from "./session.js";

const KEY = "oborotka.places";
const PLACES_KEPT = 50;

const places = new Map(JSON.parse(sessionStorage.getItem(KEY)));
let entry = null;
let returning = new AbortController();

/** A table's own key is its label, which the language switch changes. So tables go by their order. */
function keyed() {
  let tables = 0;
  const keyOf = (node) => (node.matches(".scroller") ? `table ${tables++}` : (node.dataset.key ?? "main"));
  return [...document.querySelectorAll("main, main [data-key]")].map((node) => [keyOf(node), node]);
}

/** Call while the page that is being left is still on the screen. */
export function leavePlace() {
  if (entry === null) return;
  const moved = keyed().filter(([, node]) => node.scrollLeft || node.scrollTop || node.open);
  places.delete(entry);
  places.set(entry, moved.map(([key, node]) => [key, [node.scrollLeft, node.scrollTop, node.open]]));
}

/** The page's parts arrive one by one, so each is scrolled as soon as it can be, until the reader takes over. */
export function returnToPlace(main) {
  entry = history.state?.entry ?? Math.random();
  history.replaceState({ ...history.state, entry }, "");
  const wanted = new Map(places.get(entry));
  const arrivals = new MutationObserver(() => {
    for (const [key, node] of keyed().filter(([key]) => wanted.has(key))) {
      const [left, top, open] = wanted.get(key);
      if (open) node.open = true;
      node.scrollTo(left, top);
      if (Math.abs(node.scrollLeft - left) + Math.abs(node.scrollTop - top) < 2) wanted.delete(key);
    }
    if (!wanted.size) returning.abort();
  });
  returning.abort();
  returning = new AbortController();
  returning.signal.addEventListener("abort", () => arrivals.disconnect());
  for (const name of ["wheel", "pointerdown", "keydown"]) addEventListener(name, () => returning.abort(), { signal: returning.signal });
  main.scrollTo(0, 0);
  arrivals.observe(main, { childList: true, subtree: true });
}

addEventListener("pagehide", () => {
  if (!session.user) return;
  leavePlace();
  sessionStorage.setItem(KEY, JSON.stringify([...places].slice(-PLACES_KEPT)));
});
