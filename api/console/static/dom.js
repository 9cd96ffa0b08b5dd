// The one way in which elements are made. A string child always becomes a text node.

/** `h("a.quiet", {href, onclick}, "text", [more])`. Null, undefined and false are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") classes.push(...value.split(" "));
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : plain(value));
  }
  element.classList.add(...classes.filter(Boolean));
  return fill(element, children);
}

// Left open in a name, one of these would print the rest of a sentence backwards, digits included.
const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;
const plain = (value) => (typeof value === "string" ? value.replace(DIRECTION_MARKS, "") : value);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false).map(plain));
  return element;
}

/** `fill` that keeps the reader's place: focus, scrolling and open details follow their `data-key` or link. */
export function refill(element, ...children) {
  const keyOf = (node) => node.dataset.key ?? node.getAttribute("href");
  const keyed = () => [...element.querySelectorAll("[data-key], [href]")];
  const focused = element.contains(document.activeElement) ? keyOf(document.activeElement) : null;
  const places = new Map(keyed().map((node) => [keyOf(node), [node.scrollLeft, node.scrollTop, node.open]]));
  fill(element, children);
  for (const node of keyed()) {
    const [left, top, open] = places.get(keyOf(node)) ?? [];
    if (open !== undefined) node.open = open;
    if (left || top) node.scrollTo(left, top);
  }
  if (focused) (keyed().find((node) => keyOf(node) === focused) ?? element.closest("main"))?.focus({ preventScroll: true });
}
