// Buttons that do something, menus of them, and downloads.

import { h } from "../dom.js";
import { t } from "../language.js";
import { download, Problem } from "../rest.js";
import { icon } from "./icons.js";
import { toast } from "./notices.js";

/** A button that runs `work` once at a time and shows why it failed. `key` lets the focus find it again. */
export function action(key, label, work, kind) {
  async function onclick() {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      toast("bad", error.message);
    } finally {
      button.ariaBusy = null;
    }
  }
  const button = h("button", { type: "button", class: kind, "data-key": key, onclick }, label);
  return button;
}

/** The rarer buttons and links behind one, named `label`. False items are left out, and so is an empty menu. */
export function menu(label, items, face = [label, icon("down")]) {
  if (!items.some(Boolean)) return null;
  const onkeydown = (event) => event.key === "Escape" && event.currentTarget.removeAttribute("open");
  return h("details.menu", { "data-key": `menu ${label}`, onkeydown }, h("summary.button", { role: "button", "aria-label": label }, face), h("div.items", items));
}

addEventListener("click", ({ target }) => {
  for (const open of document.querySelectorAll(".menu[open]")) if (!open.firstChild.contains(target)) open.open = false;
});

/**
 * Downloads of what is on the screen. Give `query` as a function if it depends on the view: it is called at the click.
 * An export with no rows is refused by the server, and the user is told so.
 */
export function exportButtons(path, query = {}, label = "Excel") {
  const save = (format) => () => download(path, { ...(typeof query === "function" ? query() : query), format, allow_empty: false, lang: "ru" });
  const button = (format, ...face) => action(`export ${path} ${format}`, face, save(format));
  const others = [
    button("csv-ru", t("CSV for Russian Excel", "CSV для русского Excel"), h("small", t("Semicolons, a decimal comma", "Точка с запятой, дробная часть через запятую"))),
    button("csv", t("CSV for programs", "CSV для программ"), h("small", t("Commas, a decimal point", "Запятые, дробная часть через точку"))),
  ];
  return h(
    "div.joined",
    { role: "group", "aria-label": t("Export", "Выгрузка") },
    button("xlsx", icon("download"), label),
    menu(t("Other formats", "Другие форматы"), others, icon("down")),
  );
}
