// One company: the heading of its pages, and the page of its files.

import { closeCompanyPages } from "../close/index.js";
import { editCompanyButton, removeCompanyButton } from "../directory/company-form.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { menu } from "../parts/actions.js";
import { innOf, membershipOf } from "../parts/companies.js";
import { fileTable } from "../parts/files.js";
import { checkFilter } from "../parts/filters.js";
import { heading, homeCrumb, subsections } from "../parts/headings.js";
import { empty } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { isUnfinished } from "../parts/statuses.js";
import { pagedRegion } from "../parts/tables.js";
import { get } from "../rest.js";
import { may } from "../session.js";
import { uploadButton } from "../uploads/choosing.js";
import { view } from "../view.js";

/** With the links between the company's pages. `beside` stands next to its name, and `actions` before its own buttons. */
export function companyHeading(company, { beside, actions } = {}) {
  const { id, aliases } = company;
  const member = membershipOf(company) && `${t("in the group", "в группе")} ${membershipOf(company)}`;
  const also = aliases.length > 0 && `${t("also", "также")} ${aliases.map((alias) => `«${alias}»`).join(", ")}`;
  const more = menu(t("More", "Ещё"), [
    h("a.button", { href: links.report("unlinked/names", null, { q: company.inn }) }, t("Aliases and links", "Синонимы и связи")),
    h("a.button", { href: links.report("group/audit", null, { company: id }) }, t("Audit log", "Журнал действий")),
    removeCompanyButton(company, "danger"),
  ]);
  const pages = [...closeCompanyPages(id), [t("Files", "Файлы"), links.company(id)]];
  return [
    heading(company.name, {
      crumbs: [homeCrumb],
      beside,
      about: [company.branch, innOf(company), member, also].filter(Boolean).join(" · "),
      actions: [actions, editCompanyButton(company), more, may("editor") && uploadButton(id)],
    }),
    pages.length > 1 && subsections(pages),
  ];
}

export function companyPage({ signal, ids: [id] }) {
  const query = () => ({ include_superseded: Boolean(view.get("replaced")) });
  const files = pagedRegion(signal, `/legal-entities/${id}/files`, query, fileList, ({ items }) => items.some(isUnfinished));

  const draw = (company) =>
    h(
      "div.stack.grow",
      { "data-company": id, "data-company-name": company.name },
      companyHeading(company),
      checkFilter("replaced", t("Show replaced files", "Показывать заменённые файлы"), files.reload),
      files,
    );

  const page = region(signal, () => get(`/legal-entities/${id}`), draw);
  page.classList.add("grow");
  return page;
}

function fileList({ items }) {
  if (items.length) return fileTable(t("Files", "Файлы"), items);
  const advice = t(
    "In 1C, save «Оборотно-сальдовая ведомость» as xlsx and drop the file here.",
    "Сохраните оборотно-сальдовую ведомость из 1С в формате xlsx и перетащите файл сюда.",
  );
  return empty(t("No files yet", "Файлов пока нет"), may("editor") && advice);
}
