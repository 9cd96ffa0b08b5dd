// The one way in which elements are made. A string child always becomes a text node.

/**
 * Null, undefined and false are left out.
 * @typedef {Node | string | number | false | null | undefined | Children} Child
 * @typedef {Child[]} Children
 */

/**
 * Null, undefined and false leave an attribute out, and true gives it no value.
 * @typedef {string | number | boolean | null | undefined} AttributeValue
 *
 * @typedef {"alt" | "autocomplete" | "autofocus" | "checked" | "class" | "colspan" | "disabled"
 *   | "height" | "hidden" | "href" | "id" | "inputmode" | "lang" | "list" | "max" | "maxlength" | "min" | "multiple"
 *   | "name" | "novalidate" | "placeholder" | "readonly" | "required" | "role" | "rows" | "rowspan" | "scope"
 *   | "selected" | "src" | "tabindex" | "title" | "type" | "value" | "width"
 *   | `aria-${string}` | `data-${string}` | `--${string}`} AttributeName
 */

/**
 * @template [E=HTMLElement]
 * @typedef {{[Name in AttributeName]?: AttributeValue} & {
 *   [Name in keyof HTMLElementEventMap as `on${Name}`]?:
 *     (event: HTMLElementEventMap[Name] & {currentTarget: E}) => void
 * }} Attributes
 */

/** @typedef {keyof HTMLElementTagNameMap} Tag */

/**
 * @template {string} Selector
 * @typedef {HTMLElementTagNameMap[Tag & (Selector extends `${infer First}.${string}` ? First : Selector)]} ElementOf
 */

// Left open in a name, one of these would print the rest of a sentence backwards, digits included.
const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

/** @param {string | number} value */
const plain = (value) => String(value).replace(DIRECTION_MARKS, "");

/**
 * `h("a.quiet", {href, onclick}, "text", [more])`
 * @template {Tag | `${Tag}.${string}`} Selector
 * @param {Selector} selector
 * @param {Attributes<ElementOf<Selector>> | Child} [first]
 * @param {...Child} children
 */
export function h(selector, first, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = /** @type {ElementOf<Selector>} */ (document.createElement(tag));
  addClasses(element, classes);
  if (isChild(first)) append(element, first);
  else for (const [name, value] of Object.entries(first)) setAttribute(element, name, value);
  append(element, children);
  return element;
}

/**
 * @param {object | Child} value
 * @returns {value is Child}
 */
const isChild = (value) => value?.constructor !== Object;

/**
 * @param {HTMLElement} element
 * @param {string[]} classes
 */
function addClasses(element, classes) {
  const named = classes.filter(Boolean);
  if (named.length) element.classList.add(...named);
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function setAttribute(element, name, value) {
  if (value === null || value === undefined || value === false) return;
  if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
  else if (name === "class") addClasses(element, String(value).split(" "));
  else if (name.startsWith("--")) element.style.setProperty(name, String(value));
  else element.setAttribute(name, value === true ? "" : plain(String(value)));
}

/**
 * @param {Element} element a new one
 * @param {Child} child
 */
function append(element, child) {
  for (const node of nodesOf(child)) element.append(node);
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodesOf(child) {
  if (child === null || child === undefined || child === false) return [];
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return [typeof child === "object" ? child : plain(child)];
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodesOf(children));
  return element;
}

/**
 * The nearest element at or above the target of an event that fits the selector, or null.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const closestTo = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @typedef {{left: number, top: number, open: boolean}} Position */

/** The elements that have a position to keep. A page has thousands of links and buttons, and none of them does. */
export const POSITIONED = "[data-key]:not(a, button)";

/**
 * How far an element is scrolled, and whether it is an open `details`.
 * @param {Element} element
 * @returns {Position}
 */
export function positionOf(element) {
  const open = element instanceof HTMLDetailsElement && element.open;
  // To answer for something folded away, the browser would first lay it out, each time anew.
  if (element.parentElement?.closest("details:not([open])")) return { left: 0, top: 0, open };
  return { left: element.scrollLeft, top: element.scrollTop, open };
}

/**
 * @param {Element} element
 * @param {Position} position
 */
export function moveTo(element, { left, top, open }) {
  if (element instanceof HTMLDetailsElement) element.open = open;
  if (left || top) element.scrollTo(left, top);
}

/** @param {Element} element */
const keyOf = (element) => element.getAttribute("data-key") ?? element.getAttribute("href");

/** @type {(element: Element, selector: string) => Element[]} */
const allIn = (element, selector) => [...element.querySelectorAll(selector)];

/**
 * `fill` that keeps the reader's place: focus, scrolling and open details follow their `data-key` or link.
 * @param {Element} element
 * @param {...Child} children
 */
export function refill(element, ...children) {
  const active = document.activeElement;
  const focusedKey = active && element.contains(active) && keyOf(active);
  const positions = new Map(allIn(element, POSITIONED).map((node) => [keyOf(node), positionOf(node)]));
  fill(element, children);
  for (const node of allIn(element, POSITIONED)) {
    const position = positions.get(keyOf(node));
    if (position) moveTo(node, position);
  }
  if (!focusedKey) return;
  const successor =
    allIn(element, "[data-key], [href]").find((node) => keyOf(node) === focusedKey) ?? element.closest("main");
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}
