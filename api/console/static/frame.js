// What surrounds every page: the sections, the state of the connection, the user.

import { CLOSE_SECTIONS } from "./close/index.js";
import { fill, h } from "./dom.js";
import { switchLanguage, t } from "./language.js";
import { links } from "./links.js";
import { listen } from "./live.js";
import { toasts } from "./parts/notices.js";
import { may, ROLE_NAMES, session, signOut } from "./session.js";
import { acceptDrops } from "./uploads/choosing.js";
import { tray } from "./uploads/tray.js";
import { view } from "./view.js";

const SECTIONS = [...CLOSE_SECTIONS, ["unlinked", t("Counterparties", "Контрагенты")], ["group", t("Group", "Группа")]];

export const logo = () => h("img", { src: "console/logo.svg", alt: "", width: 26, height: 26 });

export const languageButton = () => h("button.bare", { lang: t("ru", "en"), onclick: switchLanguage }, t("Русский", "English"));

export function frame() {
  const main = h("main", { tabindex: -1 });
  const connection = h("span.connection", { role: "status" });
  listen((connected) => {
    connection.classList.toggle("lost", !connected);
    fill(connection, connected ? t("Live", "На связи") : t("Reconnecting…", "Нет связи…"));
  });
  const tabs = SECTIONS.map(([name, label]) => {
    const tab = h("a", label);
    view.addEventListener("change", () => {
      tab.href = links.report(name, name === "group" ? null : view.period());
      tab.ariaCurrent = name === view.path().split("/")[0] ? "page" : null;
    });
    return tab;
  });
  return [
    h("button.skip", { onclick: () => main.focus() }, t("Skip to the content", "Перейти к содержимому")),
    h(
      "header.bar",
      h("span.brand", logo(), "Oborotka"),
      h("nav", { "aria-label": t("Sections", "Разделы") }, tabs),
      h(
        "div.account",
        connection,
        h("span.user.clipped", { title: `${session.user.email} · ${ROLE_NAMES[session.user.role]}` }, session.user.email),
        languageButton(),
        h("button.bare", { onclick: signOut }, t("Sign out", "Выйти")),
      ),
    ),
    main,
    tray(),
    toasts,
    acceptDrops(may("editor")),
  ];
}
