// What surrounds every page: the sections, the state of the connection, the user.

import { fill, h } from "./dom.js";
import { switchLanguage, t } from "./language.js";
import { links } from "./links.js";
import { listen } from "./live.js";
import { toasts } from "./parts/notices.js";
import { may, session, signOut } from "./session.js";
import { acceptDrops } from "./uploads/choosing.js";
import { tray } from "./uploads/tray.js";

const SECTIONS = {
  "": t("Completeness", "Комплектность"),
  reconciliation: t("Reconciliation", "Сверка ВГО"),
  continuity: t("Continuity", "Перенос остатков"),
  unlinked: t("Unlinked counterparties", "Несвязанные контрагенты"),
};
const ROLES = { viewer: t("viewer", "просмотр"), editor: t("editor", "редактор"), admin: t("admin", "администратор") };

export const logo = () => h("img", { src: "console/logo.svg", alt: "", width: 26, height: 26 });

export const languageButton = () => h("button.bare", { lang: t("ru", "en"), onclick: switchLanguage }, t("Русский", "English"));

export function frame() {
  const main = h("main", { tabindex: -1 });
  const connection = h("span.connection", { role: "status" });
  listen((connected) => {
    connection.classList.toggle("lost", !connected);
    fill(connection, connected ? t("Live", "На связи") : t("Reconnecting…", "Нет связи…"));
  });
  const tabs = Object.entries(SECTIONS).map(([name, label]) => h("a", { href: links.report(name), "data-section": name }, label));
  return [
    h("button.skip", { onclick: () => main.focus() }, t("Skip to the content", "Перейти к содержимому")),
    h(
      "header.bar",
      h("span.brand", logo(), "Oborotka"),
      h("nav", { "aria-label": t("Sections", "Разделы") }, tabs),
      h(
        "div.account",
        connection,
        h("span.user.clipped", { title: `${session.user.email} · ${ROLES[session.user.role]}` }, session.user.email),
        languageButton(),
        h("button.bare", { onclick: signOut }, t("Sign out", "Выйти")),
      ),
    ),
    main,
    tray,
    toasts,
    acceptDrops(may("editor")),
  ];
}
