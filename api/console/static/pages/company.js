// One company and its files.

import { h } from "../dom.js";
import { t } from "../language.js";
import { action } from "../parts/actions.js";
import { ask } from "../parts/dialogs.js";
import { checkFilter } from "../parts/filters.js";
import { innOf } from "../parts/companies.js";
import { fileTable } from "../parts/files.js";
import { heading, homeCrumb } from "../parts/headings.js";
import { icon } from "../parts/icons.js";
import { empty } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { isUnfinished } from "../parts/statuses.js";
import { pagedRegion } from "../parts/tables.js";
import { get, send } from "../rest.js";
import { may } from "../session.js";
import { uploadButton } from "../uploads/choosing.js";
import { view } from "../view.js";

export function companyPage({ signal, ids: [id] }) {
  const query = () => ({ include_superseded: Boolean(view.get("replaced")) });
  const files = pagedRegion(signal, `/legal-entities/${id}/files`, query, fileList, ({ items }) => items.some(isUnfinished));

  const draw = (company) =>
    h(
      "div.stack.grow",
      { "data-company": id, "data-company-name": company.name },
      heading(company.name, {
        crumbs: [homeCrumb],
        about: [company.branch, innOf(company)].filter(Boolean).join(" · "),
        actions: may("editor") && uploadButton(id),
      }),
      company.aliases.length > 0 && h("div.toolbar", h("span.muted", t("Aliases", "Синонимы")), company.aliases.map(aliasTag)),
      checkFilter("replaced", t("Show replaced files", "Показывать заменённые файлы"), files.reload),
      files,
    );

  function aliasTag(alias) {
    const title = t(`Remove the alias «${alias}»`, `Удалить синоним «${alias}»`);
    async function remove() {
      const effect = t("Rows under this name will no longer count toward the company.", "Строки с этим названием перестанут относиться к организации.");
      if (!(await ask(title, h("p", effect), t("Remove", "Удалить"), { kind: "danger" }))) return;
      await send("DELETE", `/legal-entities/${id}/aliases`, { query: { alias } });
      await page.reload();
    }
    return h("span.alias", alias, may("admin") && action(title, [icon("close"), h("span.unseen", title)], remove, "bare"));
  }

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
