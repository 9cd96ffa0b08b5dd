// Buttons that do something, and the questions asked first.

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

export function exportButtons(path, query) {
  const button = (format, name) => action(`export ${format}`, [icon("download"), name], () => download(path, { ...query, format }));
  return h("div.joined", { role: "group", "aria-label": t("Export", "Выгрузка") }, button("xlsx", "Excel"), button("csv", "CSV"));
}

export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));

/** Resolves to the values of the fields in `content`, or to null if the user backs out. */
export function ask(title, content, verb, kind = "primary") {
  return new Promise((resolve) => {
    // The `close` event comes a frame late, and until then the button that asked would ignore a click.
    function finish(answer) {
      dialog.close();
      dialog.remove();
      resolve(answer);
    }
    function onsubmit(event) {
      event.preventDefault();
      finish(Object.fromEntries(new FormData(event.target)));
    }
    const backOut = () => finish(null);
    const cancel = h("button", { type: "button", onclick: backOut }, t("Cancel", "Отмена"));
    const form = h("form", { onsubmit }, h("h2", title), content, h("div.actions", cancel, h("button", { class: kind }, verb)));
    const dialog = h("dialog", { "aria-label": title, oncancel: backOut, onclose: backOut }, form);
    document.body.append(dialog);
    dialog.showModal();
  });
}
