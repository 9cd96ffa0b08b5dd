// What surrounds every page: the sections, the state of the connection, the user.

import { requireWholeGroup } from "./close/consolidation.js";
import { CLOSE_SECTIONS } from "./close/index.js";
import { fill, h } from "./dom.js";
import { dotted, switchLanguage, t } from "./language.js";
import { links } from "./links.js";
import { listen } from "./live.js";
import { toastFailure, toasts } from "./parts/notices.js";
import { problemOf } from "./problems.js";
import { signOut } from "./rest.js";
import { may, ROLE_NAMES, seesWholeGroup } from "./session.js";
import { acceptDrops } from "./uploads/choosing.js";
import { tray } from "./uploads/tray.js";
import { view } from "./view.js";

/** @import * as Api from "./types.js" */

const SECTIONS = [
  ...CLOSE_SECTIONS,
  { path: "unlinked", label: t("Counterparties", "Контрагенты") },
  { path: "group", label: t("Group", "Группа") },
];

export const logo = () => h("img", { src: "console/logo.svg", alt: "", width: 26, height: 26 });

export const languageButton = () =>
  h("button.bare", { lang: t("ru", "en"), onclick: switchLanguage }, t("Русский", "English"));

/**
 * @param {Api.User} user
 * @param {HTMLElement} main where the pages open
 */
export function frame(user, main) {
  const account = h(
    "div.account",
    connectionState(),
    h("span.user.clipped", { title: dotted(user.email, ROLE_NAMES[user.role]) }, user.email),
    languageButton(),
    h("button.bare", { onclick: () => signOut().catch(toastFailure) }, t("Sign out", "Выйти")),
  );
  const sections = h("nav", { "aria-label": t("Sections", "Разделы") }, SECTIONS.map(sectionTab));
  return [
    h("button.skip", { onclick: () => main.focus() }, t("Skip to the content", "Перейти к содержимому")),
    h("header.bar", h("span.brand", logo(), "Oborotka"), sections, account),
    main,
    tray(),
    toasts,
    acceptDrops(may("editor")),
  ];
}

function connectionState() {
  const state = h("span.connection", { role: "status" });
  listen((connected) => {
    state.classList.toggle("lost", !connected);
    state.title = connected ? t("Live", "На связи") : t("Reconnecting…", "Нет связи…");
    fill(state, state.title);
  });
  return state;
}

/** @param {{path: string, label: string}} section */
function sectionTab({ path, label }) {
  const tab = h("a", label);
  view.addEventListener("change", () => {
    tab.href = links.report(path, path === "group" ? null : view.period());
    tab.ariaCurrent = path === view.path().split("/")[0] ? "page" : null;
  });
  if (path === "consolidation" && !seesWholeGroup()) showWhereOpen(tab);
  // On a phone the sections scroll sideways.
  addEventListener("hashchange", () => {
    if (tab.ariaCurrent) tab.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  return tab;
}

/**
 * A user of some branches gets the consolidation's tab only for a period in which those are the whole group.
 * @param {HTMLElement} tab
 */
function showWhereOpen(tab) {
  /** @type {string | null} */
  let asked = null;
  tab.hidden = true;
  view.addEventListener("change", async () => {
    const period = view.period();
    if (!period || period === asked) return;
    asked = period;
    const isOpen = await requireWholeGroup(period).catch((error) => problemOf(error).status !== 403);
    if (period === asked) tab.hidden = !isOpen;
  });
}
