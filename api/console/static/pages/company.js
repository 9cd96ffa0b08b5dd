// One company: the frame of its pages, and the page of its files.

import { editCompanyButton, removeCompanyButton } from "../directory/company-form.js";
import { fill, h } from "../dom.js";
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

/** The company's heading above `content`. Files dropped anywhere on it go to the company. */
export function companyFrame({ signal, ids: [id] }, content) {
  const body = h("div.stack", { hidden: true }, content);
  const frame = h("div.stack.grow", { "data-company": id });
  function draw(company) {
    frame.dataset.companyName = company.name;
    body.hidden = false;
    return companyHeading(company);
  }
  return fill(frame, region(signal, () => get(`/legal-entities/${id}`), draw), body);
}

function companyHeading(company) {
  const { id, aliases } = company;
  const member = membershipOf(company) && `${t("in the group", "в группе")} ${membershipOf(company)}`;
  const also = aliases.length > 0 && `${t("also", "также")} ${aliases.map((alias) => `«${alias}»`).join(", ")}`;
  const more = menu(t("More", "Ещё"), [
    h("a.button", { href: links.report("unlinked/names", null, { q: company.inn }) }, t("Aliases and links", "Синонимы и связи")),
    h("a.button", { href: links.report("group/audit", null, { company: id }) }, t("Audit log", "Журнал действий")),
    removeCompanyButton(company, "danger"),
  ]);
  const pages = [[t("Trial balance", "Оборотно-сальдовая ведомость"), links.books(id, view.period())], [t("Files", "Файлы"), links.company(id)]];
  return [
    heading(company.name, {
      crumbs: [homeCrumb],
      about: [company.branch, innOf(company), member, also].filter(Boolean).join(" · "),
      actions: [editCompanyButton(company), more, may("editor") && uploadButton(id)],
    }),
    subsections(pages),
  ];
}

export function companyPage(visit) {
  const { signal, ids: [id] } = visit;
  const query = () => ({ include_superseded: Boolean(view.get("replaced")) });
  const files = pagedRegion(signal, `/legal-entities/${id}/files`, query, fileList, ({ items }) => items.some(isUnfinished));
  return companyFrame(visit, [checkFilter("replaced", t("Show replaced files", "Показывать заменённые файлы"), files.reload), files]);
}

function fileList({ items }) {
  if (items.length) return fileTable(t("Files", "Файлы"), items);
  const advice = t(
    "In 1C, save «Оборотно-сальдовая ведомость» as xlsx and drop the file here.",
    "Сохраните оборотно-сальдовую ведомость из 1С в формате xlsx и перетащите файл сюда.",
  );
  return empty(t("No files yet", "Файлов пока нет"), may("editor") && advice);
}
