// On a pair's page: the cards that it still needs, and what the two companies' postings say of its difference.
// `matched` in the address shows the matched postings too, and `from` is an earlier start.

import { amountOr, figure, isZero } from "../amounts.js";
import { h } from "../dom.js";
import { t, whole } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { exportButtons } from "../parts/actions.js";
import { checkFilter, selectFilter } from "../parts/filters.js";
import { cardName } from "../parts/headings.js";
import { findingList } from "../parts/notices.js";
import { badge, CELL_STATUSES } from "../parts/statuses.js";
import { listTable, pagedRegion } from "../parts/tables.js";
import { day, periodOf, quarterStartsBefore } from "../periods.js";
import { may } from "../session.js";
import { uploadButton } from "../uploads/choosing.js";
import { view } from "../view.js";
import { Explaining } from "./explaining.js";
import { itemTable } from "./items.js";

const QUARTERS_OFFERED = 8;
const COMPLETE = { tone: "plain", sign: "tick", label: t("The cards agree with both trial balances", "Карточки сходятся с обеими ведомостями") };
const INCOMPLETE = { tone: "warn", sign: "warning", label: t("The cards may not be complete", "Полнота карточек не подтверждена") };

/** `standing()` gives `{pair, isSigned}` as the page now shows them; call `redraw()` when they change. */
export function tracingOf(pairQuery, standing, signal) {
  const starts = quarterStartsBefore(pairQuery.period_end, QUARTERS_OFFERED);
  const query = () => ({ ...pairQuery, period_start: view.oneOf("from", starts) });

  function draw(trace) {
    const { pair, isSigned } = standing();
    const differs = pair.status === "DIFFERENT" || pair.turnover_check === "DIFFERENT";
    const [compared, needed] = [trace.cards.length > 0, trace.needed_cards.length > 0];
    if (!differs && !compared && !view.get("from")) return null;
    const options = [["", view.get("from") ? t("The usual period", "Обычный период") : periodOf(trace)], ...starts.map((start) => [start, t(`From ${day(start)}`, `С ${day(start)}`)])];
    const earlier = starts.find((start) => start < trace.period_start);
    const toEarlier = ({ code }) => code === "OPENING_DIFFERS" && earlier && h("a", { href: view.link({ from: earlier, page: null }) }, t(`Look from ${day(earlier)}`, `Искать с ${day(earlier)}`));
    return h(
      "section.tracing",
      h(
        "div.toolbar",
        h("h2.spacer", t("By document", "По документам")),
        compared && checkFilter("matched", t(`Show the matched too: ${whole(trace.counts.MATCHED)}`, `Показать и совпавшие: ${whole(trace.counts.MATCHED)}`), list.reload),
        selectFilter("from", t("Postings for", "Проводки за период"), options, list.reload),
        compared && !needed && exportButtons("/reconciliation/postings/export", query, t("Reconciliation act", "Акт сверки")),
      ),
      needed && neededCards(trace.needed_cards),
      // The table of cards says both of these.
      findingList(trace.findings.filter(({ code }) => code !== "CARDS_NEEDED" && (compared || code !== "NOT_COMPARED")), "warn", toEarlier),
      !compared && !needed && h("p.muted", t("No postings were compared for this period.", "Проводки за этот период не сверялись.")),
      compared && [tieOut(trace), items(trace, new Explaining(trace, pair, isSigned))],
      compared && cardsCompared(trace),
    );
  }

  const list = pagedRegion(signal, "/reconciliation/postings", () => ({ ...query(), unmatched: !view.get("matched") }), draw);
  return list;
}

/** One panel for each company: a file dropped on it goes to that company. */
function neededCards(cards) {
  function panel([id, own]) {
    const name = own[0].legal_entity_name;
    const line = (card) =>
      h("li", h("strong", cardName(card.account)), `, ${day(card.period_start)} – ${day(card.period_end)}`, h("small", t("Filter («Отбор») by counterparty: ", "Отбор по контрагенту: "), card.counterparty_name));
    return h(
      "div.panel.document.needed",
      { role: "group", "aria-label": shortName(name), "data-company": id, "data-company-name": name },
      h("div.toolbar", h("h2.spacer", h("small", t("Needed from", "Нужны от организации")), " ", shortName(name)), may("editor") && uploadButton(id, null)),
      h("ul.documents", own.map(line)),
    );
  }
  const advice = may("editor")
    ? t("To find the document, save these account cards («Карточка счета») from 1C and drop them here. A card without a filter will do too.", "Чтобы найти документ, сохраните из 1С эти карточки счетов и перетащите их сюда. Подойдёт и карточка без отбора.")
    : t("To find the document, an editor has to upload these account cards («Карточка счета») from 1C.", "Чтобы найти документ, редактор должен загрузить из 1С эти карточки счетов.");
  return [h("p.muted", advice), h("div.columns", [...Map.groupBy(cards, (card) => card.legal_entity_id)].map(panel))];
}

function tieOut(trace) {
  const term = (sign, label, amount) => h("div.term", sign && h("span.muted", sign), h("div", h("small", label), " ", h("strong", amount)));
  const { unexplained: rest, period_start: start } = trace;
  return h(
    "div.panel.tie-out",
    term(null, t(`Difference on ${day(start)}`, `Разница на ${day(start)}`), amountOr(trace.opening_difference)),
    term("+", t("Unmatched postings", "Несовпавшие проводки"), amountOr(trace.unmatched_amount)),
    !isZero(rest) && term("+", t("Not in the cards compared", "Нет в сверенных карточках"), rest === null ? amountOr(rest) : h("span.reason", figure(rest))),
    term("=", t(`Difference on ${day(trace.period_end)}`, `Разница на ${day(trace.period_end)}`), amountOr(trace.difference)),
    h("span.spacer"),
    badge(trace.is_complete ? COMPLETE : INCOMPLETE),
  );
}

function items(trace, explaining) {
  if (trace.items.length) return [itemTable(trace, explaining), explaining.footer()];
  return h("p.muted", t("Every posting that was compared has its counterpart.", "У каждой сверенной проводки нашлась парная."));
}

function cardsCompared(trace) {
  const title = t("Cards compared", "Сверенные карточки");
  const columns = [
    [t("Company", "Организация"), (card) => shortName(card.legal_entity_id === trace.entity_a_id ? trace.entity_a_name : trace.entity_b_name), "text"],
    [t("Card", "Карточка"), (card) => [h("a", { href: links.document(card.document_id) }, `${cardName(card.account)}, ${periodOf(card)}`), h("small", card.filter)], "text"],
    [t("File", "Файл"), (card) => card.file_name, "text"],
    [t("Status", "Статус"), (card) => badge(CELL_STATUSES[card.status]), "tight"],
  ];
  return h("details.folded", { "data-key": title }, h("summary", `${title}: ${whole(trace.cards.length)}`), listTable(title, columns, trace.cards));
}
