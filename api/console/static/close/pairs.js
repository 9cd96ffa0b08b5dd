// A pair of companies, as the board, the list and the pair's page all speak of it.

import { figure } from "../amounts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { shortName } from "../names.js";

/** The worst first. RESOLVED and DOUBTED are the console's: see `standingOf`. */
export const PAIR_STATUSES = {
  DIFFERENT: { tone: "bad", sign: "unequal", label: t("Differs", "Расхождение") },
  MISSING: { tone: "lacking", sign: "absent", label: t("No report", "Нет ведомости") },
  UNKNOWN: { tone: "warn", sign: "warning", label: t("Unreadable", "Не прочитано") },
  DOUBTED: { tone: "warn", sign: "warning", label: t("Matches, with remarks", "Сходится, с замечаниями") },
  RESOLVED: { tone: "plain", sign: "tick", label: t("Difference accepted", "Расхождение принято") },
  MATCHED: { tone: "good", sign: "tick", label: t("Matches", "Сходится") },
  HIDDEN: { tone: "past", sign: "lock", label: t("One side only", "Одна сторона") },
};

/** What `/reconciliation` and its export take for each of them. */
export const PAIR_FILTERS = {
  DIFFERENT: { status: "DIFFERENT", unresolved: true },
  MISSING: { status: "MISSING" },
  UNKNOWN: { status: "UNKNOWN" },
  DOUBTED: { status: "MATCHED", needs_check: true },
  RESOLVED: { status: "DIFFERENT", unresolved: false },
  MATCHED: { status: "MATCHED", needs_check: false },
  HIDDEN: { status: "HIDDEN" },
};

const RESOLUTIONS = { EXPLAINED: t("Explained", "Объяснено"), WITHIN_TOLERANCE: t("Within tolerance", "В пределах допуска") };

export const CLASS_NAMES = {
  TRADE: t("Trade", "Торговые расчёты"),
  LOAN: t("Loans", "Займы"),
  DIVIDEND: t("Dividends", "Дивиденды"),
  OTHER: t("Other", "Прочие расчёты"),
  INVESTMENT: t("Investments", "Вложения в капитал"),
};

/** A key of PAIR_STATUSES. A pair with a warning is never green. */
export const standingOf = (pair) => (pair.resolution ? "RESOLVED" : pair.status === "MATCHED" && pair.needs_check ? "DOUBTED" : pair.status);

export function statusOf(pair) {
  const status = PAIR_STATUSES[standingOf(pair)];
  const inTwoCurrencies = pair.status === "UNKNOWN" && pair.a_currency !== pair.b_currency;
  return { ...status, label: RESOLUTIONS[pair.resolution] ?? (inTwoCurrencies ? t("Two currencies", "Разные валюты") : status.label) };
}

/** Null for «<...>», which 1C prints for an empty analytic. */
export const named = (text) => (text && text !== "<...>" ? text : null);

export const pairName = (pair) => `${shortName(pair.entity_a_name)} — ${shortName(pair.entity_b_name)}`;

/** A pair as each of its two companies sees it. */
export function sidesOf(pair) {
  const [a, b] = ["a", "b"].map((side) => ({ id: pair[`entity_${side}_id`], name: pair[`entity_${side}_name`], balance: pair[`${side}_balance`] }));
  return [
    { ...a, other: b, pair },
    { ...b, other: a, pair },
  ];
}

/** The accounts on which this side still owes a report that could hold the debt. */
export const owedBy = ({ id, pair }) => pair.owed_reports.filter((owed) => owed.legal_entity_id === id).map((owed) => owed.account);

/** A side's balance. Null has several causes, and none of them is a zero. */
export function balanceOf(side) {
  const { id, balance, pair } = side;
  if (balance !== null) return figure(balance);
  if (id === pair.hidden_entity_id) return h("span.muted", t("no access", "нет доступа"));
  return h("span.muted", pair.status === "MISSING" || owedBy(side).length ? t("no report", "нет ведомости") : t("not known", "неизвестно"));
}
