// One pair of the reconciliation, down to the rows of both sides.

import { figure, SIDE_NAMES } from "../amounts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { allCompanies, shortName } from "../names.js";
import { balanceOf, sidesOf } from "../parts/chessboard.js";
import { heading } from "../parts/headings.js";
import { empty, findingList } from "../parts/notices.js";
import { overPeriod } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { badge, CELL_STATUSES, PAIR_STATUSES } from "../parts/statuses.js";
import { listTable } from "../parts/tables.js";
import { day } from "../periods.js";
import { getAll } from "../rest.js";

export const pairPage = (visit) => overPeriod(visit, (period, signal) => pairOf(visit.ids, period, signal));

function pairOf([ownId, otherId], period, signal) {
  const back = [t("Reconciliation", "Сверка ВГО"), links.report("reconciliation", period)];

  async function load() {
    // The link may have come from the accountant of the other side.
    const seen = (await allCompanies()).some(({ id }) => id === ownId);
    const pairs = await getAll("/reconciliation", { period_end: period, entity_id: seen ? ownId : otherId });
    const pair = pairs.items.find((each) => [each.entity_a_id, each.entity_b_id].includes(seen ? otherId : ownId));
    const rows = pair && (await getAll("/reconciliation/rows", { period_end: period, entity_a_id: pair.entity_a_id, entity_b_id: pair.entity_b_id }));
    return { pair, rows: rows?.items };
  }

  function draw({ pair, rows }) {
    if (!pair) return empty(t("These companies do not name each other in this period", "В этом периоде у этих организаций нет взаимных расчётов"), null, h("a.button", { href: back[1] }, back[0]));
    const difference = pair.difference !== null && h("div.total", h("small", t("Difference", "Разница")), h("strong", { class: pair.status === "DIFFERENT" ? "reason" : null }, figure(pair.difference)));
    return [
      heading(`${shortName(pair.entity_a_name)} — ${shortName(pair.entity_b_name)}`, {
        crumbs: [back],
        beside: badge(PAIR_STATUSES[pair.status]),
        about: t(`Balances on ${day(period)}, debit minus credit`, `Сальдо на ${day(period)}, дебет минус кредит`),
        actions: difference,
      }),
      h("div.columns", sidesOf(pair).map((side) => sideColumn(side, rows.filter((row) => row.legal_entity_id === side.id), period))),
    ];
  }

  return region(signal, load, draw);
}

function sideColumn(side, rows, period) {
  const warnings = side.pair.warnings.filter((warning) => warning.legal_entity_id === side.id);
  const toDocument = (warning) => warning.document_id && h("a", { href: links.document(warning.document_id, warning.row_number) }, t("Open the document", "Открыть документ"));
  const source = (row) => [
    h("a", { href: links.document(row.document_id, row.row_number) }, row.name || row.counterparty_name),
    h("small", [row.counterparty_name !== row.name && row.counterparty_name, row.file_name, `${t("row", "строка")}\u00a0${row.row_number}`].filter(Boolean).join(" · ")),
    row.document_status === "NEEDS_CHECK" && badge(CELL_STATUSES.NEEDS_CHECK),
  ];
  const columns = [
    [t("Account", "Счёт"), (row) => row.account_code, "tight"],
    [t("Source row", "Строка ведомости"), source, "text"],
    [SIDE_NAMES[0], (row) => figure(row.closing_debit, { blankZero: true }), "amount"],
    [SIDE_NAMES[1], (row) => figure(row.closing_credit, { blankZero: true }), "amount"],
  ];
  return h(
    "section.side",
    h("div.toolbar", h("h2.spacer", h("small", t("In the books of", "В учёте")), " ", side.name), h("div.total", h("strong", balanceOf(side)))),
    rows.length ? listTable(side.name, columns, rows) : noRows(side, period),
    findingList(warnings, "warn", toDocument),
  );
}

function noRows({ id, balance, other, pair }, period) {
  if (id === pair.hidden_entity_id) return empty(t("Another branch's figures", "Данные другого филиала"), t("You do not have access to this company.", "У вас нет доступа к этой организации."));
  if (balance === null) {
    const files = h("a.button", { href: links.company(id) }, t("The company's files", "Файлы организации"));
    return empty(t("The report is not in", "Ведомость не получена"), t("There is no document on the mirror accounts.", "Нет документа по зеркальным счетам."), files);
  }
  const unlinked = h("a.button", { href: links.report("unlinked", period) }, t("Unlinked counterparties", "Несвязанные контрагенты"));
  return empty(t(`No row names ${other.name}`, `Нет строк по ${other.name}`), t("It may stand there under another spelling.", "Возможно, контрагент записан под другим названием."), unlinked);
}
