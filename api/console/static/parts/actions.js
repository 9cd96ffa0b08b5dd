// Buttons that do something, menus of them, and downloads.

import { closestTo, h } from "../dom.js";
import { t } from "../language.js";
import { Problem } from "../problems.js";
import { download } from "../rest.js";
import { icon } from "./icons.js";
import { toastFailure } from "./notices.js";

/** @import { Child } from "../dom.js" */
/** @import { ExportFormat } from "../rest.js" */
/** @import { Params, RouteWith } from "../routes.js" */

/** @typedef {"primary" | "danger" | "link" | "cell" | null} ButtonKind */

const SCREEN_MARGIN = 12;

/**
 * A button that runs `work` once at a time and shows why it failed.
 * @param {string} key lets the focus find the button again
 * @param {Child} label
 * @param {() => unknown} work
 * @param {ButtonKind} [kind]
 */
export function action(key, label, work, kind) {
  const button = h("button", { type: "button", class: kind, "data-key": key }, label);
  button.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      toastFailure(error);
    } finally {
      button.ariaBusy = null;
    }
  });
  return button;
}

/**
 * The rarer buttons and links behind one. False items are left out, and so is an empty menu.
 * @param {string} label
 * @param {Child[]} items
 * @param {Child} face
 */
export function menu(label, items, face = [label, icon("down")]) {
  if (!items.some(Boolean)) return null;
  const summary = h("summary.button", { role: "button", "aria-label": label }, face);
  const list = h("div.items", items);
  const details = h("details.menu", { "data-key": `menu ${label}` }, summary, list);
  details.addEventListener("toggle", () => keepOnScreen(list));
  details.addEventListener("keydown", (event) => {
    if (event.key === "Escape") details.open = false;
  });
  return details;
}

/**
 * A menu opens to the left of its button's end, where a narrow screen may have no room.
 * @param {HTMLElement} list
 */
function keepOnScreen(list) {
  list.style.translate = "";
  list.style.translate = `${Math.max(0, SCREEN_MARGIN - list.getBoundingClientRect().left)}px`;
}

addEventListener("click", (event) => {
  const clicked = closestTo(event, ".menu > summary")?.parentElement;
  for (const open of document.querySelectorAll(".menu[open]")) {
    if (open !== clicked) open.removeAttribute("open");
  }
});

/**
 * Downloads of what is on the screen.
 * @template {RouteWith<"format">} R
 * @template const Given
 * @param {R} route
 * @param {() => Params<"get", R, Given> | Promise<Params<"get", R, Given>>} params is called at the click, so it may depend on the view
 * @param {string} label
 * @param {Child[]} more further items of the menu
 */
export function exportButtons(route, params, label = "Excel", more = []) {
  /** @type {(format: ExportFormat, ...face: Child[]) => HTMLElement} */
  const button = (format, ...face) =>
    action(`export ${route} ${format}`, face, async () => download(route, await params(), format));
  const others = [
    ...more,
    button(
      "csv-ru",
      t("CSV for Russian Excel", "CSV для русского Excel"),
      h("small", t("Semicolons, a decimal comma", "Точка с запятой, дробная часть через запятую")),
    ),
    button(
      "csv",
      t("CSV for programs", "CSV для программ"),
      h("small", t("Commas, a decimal point", "Запятые, дробная часть через точку")),
    ),
  ];
  return h(
    "div.joined",
    { role: "group", "aria-label": t("Export", "Выгрузка") },
    button("xlsx", icon("download"), label),
    menu(t("Other formats", "Другие форматы"), others, icon("down")),
  );
}

/**
 * For the menu of a flat table, which holds money only unless the rest is asked for.
 * @param {() => unknown} save
 */
export function withQuantities(save) {
  const about = h("small", t("Also tax and currency amounts", "А также суммы НУ и в валюте"));
  return action("export with quantities", [t("Excel with quantities", "Excel с количеством"), about], save);
}

/** For the `params` of an export to throw, in place of an empty file. */
export function nothingToExport() {
  return new Problem(404, { message: t("There is nothing to export here.", "Здесь нет данных для выгрузки.") });
}
