// On a pair's page: the cards that it still needs, and what the two companies' postings say of its difference.
// `matched` in the address shows the matched postings too, and `from` is an earlier start.

import { isZero } from "../amounts.js";
import { h } from "../dom.js";
import { t, whole } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { exportButtons } from "../parts/actions.js";
import { COMPANY } from "../parts/companies.js";
import { figure, figureOrUnknown, linked } from "../parts/figures.js";
import { checkFilter, selectFilter } from "../parts/filters.js";
import { cardName } from "../parts/headings.js";
import { findingList } from "../parts/notices.js";
import { pagedRegion } from "../parts/paging.js";
import { badge, CELL_STATUSES, status } from "../parts/statuses.js";
import { listTable } from "../parts/tables.js";
import { day, dayBefore, days, periodOf, quarterStartsBefore } from "../periods.js";
import { may } from "../session.js";
import { uploadButton } from "../uploads/choosing.js";
import { view } from "../view.js";
import { Explaining } from "./explaining.js";
import { itemTable } from "./items.js";

/** @import { PairParams } from "../close/pairs.js" */
/** @import { Child } from "../dom.js" */
/** @import { Region } from "../parts/region.js" */
/** @import * as Api from "../types.js" */

/** @typedef {Api.Trace["needed_cards"][number]} NeededCard */
/** @typedef {Api.Trace["cards"][number]} ComparedCard */

const QUARTERS_OFFERED = 8;
const COMPLETE = status(
  "plain",
  "tick",
  t("The cards agree with both trial balances", "Карточки сходятся с обеими ведомостями"),
);
const INCOMPLETE = status("warn", "warning", t("The cards may not be complete", "Полнота карточек не подтверждена"));
const ACT = t("Reconciliation act", "Акт сверки");
const NOT_COMPARED = t("No postings were compared for this period.", "Проводки за этот период не сверялись.");

/** @param {string} period */
const startsOffered = (period) => quarterStartsBefore(period, QUARTERS_OFFERED);

/** @param {PairParams} params */
const withChosenStart = (params) => ({ ...params, period_start: view.oneOf("from", startsOffered(params.period_end)) });

/**
 * @param {PairParams} params
 * @param {() => {pair: Api.Pair, isSigned: boolean}} shown what the page now shows; call `redraw()` when it changes
 * @param {AbortSignal} signal
 */
export function tracingOf(params, shown, signal) {
  /** @param {Api.Trace} trace */
  function draw(trace) {
    const { pair, isSigned } = shown();
    const differs = pair.status === "DIFFERENT" || pair.turnover_check === "DIFFERENT";
    const isCompared = trace.cards.length > 0;
    const needsCards = trace.needed_cards.length > 0;
    const isSettled = pair.status === "MATCHED" || pair.resolution !== null;
    const hasAct = (isCompared && !needsCards) || (isSettled && !view.get("from"));
    const act = hasAct && exportButtons("/reconciliation/postings/export", () => withChosenStart(params), ACT);
    if (!differs && !isCompared && !view.get("from")) return act && h("div.toolbar", h("span.spacer"), act);
    return h(
      "section.tracing",
      toolbar(trace, act, list.reload),
      needsCards && neededCards(trace.needed_cards),
      findingsOf(trace),
      !isCompared && !needsCards && h("p.muted", NOT_COMPARED),
      isCompared && [tieOut(trace), itemsOf(trace, new Explaining(trace, pair, isSigned)), cardsCompared(trace)],
    );
  }

  const listParams = () => ({ ...withChosenStart(params), unmatched: !view.get("matched") });
  /** @type {Region} */
  const list = pagedRegion(signal, "/reconciliation/postings", listParams, draw);
  return list;
}

/**
 * @param {Api.Trace} trace
 * @param {Child} act
 * @param {() => void} reload
 */
function toolbar(trace, act, reload) {
  const isCompared = trace.cards.length > 0;
  const matched = whole(trace.counts.MATCHED);
  const showMatched = t(`Show the matched too: ${matched}`, `Показать и совпавшие: ${matched}`);
  const starts = [{ value: "", label: view.get("from") ? t("The usual period", "Обычный период") : periodOf(trace) }];
  for (const start of startsOffered(trace.period_end)) {
    starts.push({ value: start, label: t(`From ${day(start)}`, `С ${day(start)}`) });
  }
  return h(
    "div.toolbar",
    h("h2.spacer", t("By document", "По документам")),
    isCompared && checkFilter("matched", showMatched, reload),
    selectFilter("from", t("Postings for", "Проводки за период"), starts, reload),
    act,
  );
}

/** @param {Api.Trace} trace */
function findingsOf(trace) {
  // The page says these in its own way.
  const saidElsewhere = trace.cards.length ? ["CARDS_NEEDED"] : ["CARDS_NEEDED", "NOT_COMPARED"];
  const findings = trace.findings.filter(({ code }) => !saidElsewhere.includes(code));
  const earlier = startsOffered(trace.period_end).find((start) => start < trace.period_start);
  return findingList(findings, "warn", ({ code }) => {
    if (code !== "OPENING_DIFFERS" || !earlier) return null;
    const href = view.link({ from: earlier, page: null });
    return h("a", { href }, t(`Look from ${day(earlier)}`, `Искать с ${day(earlier)}`));
  });
}

/** @param {NeededCard[]} cards */
function neededCards(cards) {
  const advice = may("editor")
    ? t(
        "To find the document, save these account cards («Карточка счета») from 1C and drop them here. A card without a filter will do too.",
        "Чтобы найти документ, сохраните из 1С эти карточки счетов и перетащите их сюда. Подойдёт и карточка без отбора.",
      )
    : t(
        "To find the document, an editor has to upload these account cards («Карточка счета») from 1C.",
        "Чтобы найти документ, редактор должен загрузить из 1С эти карточки счетов.",
      );
  const byCompany = Map.groupBy(cards, (card) => card.legal_entity_id);
  const upload = h("div.toolbar", h("p.muted.spacer", advice), uploadButton(undefined, null));
  return [upload, h("div.columns", [...byCompany.values()].map(neededPanel))];
}

/**
 * It is no company's drop target: both sides' cards are dropped together, and each goes by its header.
 * @param {NeededCard[]} cards of one company
 */
function neededPanel(cards) {
  const [{ legal_entity_name: name }] = cards;
  const title = h("h2", h("small", t("Needed from", "Нужны от организации")), " ", shortName(name));
  const lines = cards.map((card) =>
    h(
      "li",
      h("strong", cardName(card.account)),
      card.division && `, ${card.division}`,
      `, ${days(card.period_start, card.period_end)}`,
      h("small", t("Filter («Отбор») by counterparty: ", "Отбор по контрагенту: "), card.counterparty_name),
    ),
  );
  return h(
    "div.panel.document.needed",
    { role: "group", "aria-label": shortName(name) },
    title,
    h("ul.documents", lines),
  );
}

/** @param {Api.Trace} trace */
function tieOut(trace) {
  /** @type {(sign: string | null, label: string, amount: Child) => HTMLElement} */
  const term = (sign, label, amount) =>
    h("div.term", sign && h("span.muted", sign), h("div", h("small", label), " ", h("strong", amount)));
  /** @param {string} date */
  const differenceOn = (date) => t(`Difference on ${day(date)}`, `Разница на ${day(date)}`);
  const rest = trace.unexplained;
  const restFigure = rest === null ? figureOrUnknown(rest) : h("span.reason", figure(rest));
  const opening = trace.opening_difference;
  const pairBefore = links.pair(trace.entity_a_id, trace.entity_b_id, dayBefore(trace.period_start));
  return h(
    "div.panel.tie-out",
    term(
      null,
      differenceOn(trace.period_start),
      linked(opening !== null && !isZero(opening) && pairBefore, figureOrUnknown(opening)),
    ),
    term("+", t("Unmatched postings", "Несовпавшие проводки"), figureOrUnknown(trace.unmatched_amount)),
    !isZero(rest) && term("+", t("Not in the cards compared", "Нет в сверенных карточках"), restFigure),
    term("=", differenceOn(trace.period_end), figureOrUnknown(trace.difference)),
    h("span.spacer"),
    badge(trace.is_complete ? COMPLETE : INCOMPLETE),
  );
}

/**
 * @param {Api.Trace} trace
 * @param {Explaining} explaining
 */
function itemsOf(trace, explaining) {
  if (trace.items.length) return [itemTable(trace, explaining), explaining.footer()];
  return h(
    "p.muted",
    t("Every posting that was compared has its counterpart.", "У каждой сверенной проводки нашлась парная."),
  );
}

/** @param {Api.Trace} trace */
function cardsCompared(trace) {
  const title = t("Cards compared", "Сверенные карточки");
  /** @param {ComparedCard} card */
  const owner = (card) => (card.legal_entity_id === trace.entity_a_id ? trace.entity_a_name : trace.entity_b_name);
  /** @param {ComparedCard} card */
  const link = (card) =>
    h("a", { href: links.document(card.document_id) }, `${cardName(card.account)}, ${periodOf(card)}`);
  const list = listTable(title, trace.cards, [
    { title: COMPANY, kind: "text", cell: (card) => shortName(owner(card)) },
    { title: t("Card", "Карточка"), kind: "text", cell: (card) => [link(card), h("small", card.filter)] },
    { title: t("File", "Файл"), kind: "text", cell: (card) => card.file_name },
    { title: t("Status", "Статус"), kind: "tight", cell: (card) => badge(CELL_STATUSES[card.status]) },
  ]);
  return h("details.folded", { "data-key": title }, h("summary", `${title}: ${whole(trace.cards.length)}`), list);
}
