// Amounts arrive as decimal strings and stay strings: a float would lose kopecks.

import { h } from "./dom.js";
import { t } from "./language.js";

export const FIGURES = ["opening", "turnover", "closing"].flatMap((pair) => [`${pair}_debit`, `${pair}_credit`]);
export const PAIR_NAMES = [
  t("Opening balance", "Сальдо на начало"),
  t("Turnover", "Обороты"),
  t("Closing balance", "Сальдо на конец"),
];
export const SIDE_NAMES = [t("Debit", "Дебет"), t("Credit", "Кредит")];

/** The headings of the six amounts, for `sidedTable`. */
export const SIX_COLUMNS = PAIR_NAMES.map((name) => [name]);

const DECIMAL = /^(-?)(\d+)(?:\.(\d+))?$/;

export const isZero = (amount) => amount !== null && /^-?[0.]+$/.test(amount);

export const unsigned = (amount) => amount.replace("-", "");

/** "-1234567.5" as "−1 234 567,50". Nothing is rounded. */
export function formatAmount(amount) {
  const [, sign, roubles, fraction = ""] = DECIMAL.exec(amount) ?? [];
  if (!roubles) return amount;
  const minus = sign && !isZero(amount) ? "−" : "";
  return `${minus}${roubles.replace(/\B(?=(\d{3})+$)/g, "\u00a0")},${fraction.replace(/0+$/, "").padEnd(2, "0")}`;
}

/** «1 234,5» as "1234.5", or null if it is no plain amount. A comma before three digits may separate thousands, so it is none. */
export const typedAmount = (text) => (/^\d{1,3}(\s?\d{3})*([.,]\d{1,2})?$/.test(text.trim()) ? text.replace(/\s/g, "").replace(",", ".") : null);

/** Exactly, with two decimals or as many as any of them has. */
export function sum(amounts) {
  const parts = amounts.map((amount) => DECIMAL.exec(amount));
  const places = Math.max(2, ...parts.map(([, , , fraction = ""]) => fraction.length));
  const total = parts.reduce((all, [, sign, roubles, fraction = ""]) => all + BigInt(sign + roubles + fraction.padEnd(places, "0")), 0n);
  const digits = unsigned(String(total)).padStart(places + 1, "0");
  return `${total < 0n ? "-" : ""}${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** For `sort`: the larger in absolute value first. */
export function largestFirst(one, other) {
  const [a, b] = [one, other].map((amount) => {
    const [roubles, fraction = ""] = unsigned(amount).split(".");
    return `${roubles.padStart(40, "0")}${fraction.padEnd(20, "0")}`;
  });
  return Number(a < b) - Number(a > b);
}

/** An amount for a cell. Zero is blank in a trial balance, as 1C prints it; null never is. */
export function figure(amount, { blankZero = false } = {}) {
  if (amount === null) {
    const title = t("This cell could not be read. See the original file.", "Ячейку не удалось прочитать. Сверьтесь с исходным файлом.");
    return h("span.unreadable", { title }, t("unreadable", "не прочитано"));
  }
  if (isZero(amount) && blankZero) return null;
  return h("span.figure", { class: isZero(amount) ? "zero" : null }, formatAmount(amount));
}

/** `figure` for an amount that is worked out, where null means that no report gives it. */
export const amountOr = (amount, options) => (amount === null ? h("span.unknown", t("not known", "неизвестно")) : figure(amount, options));

/** The cells of a trial balance's row. */
export const sixAmounts = (row) => FIGURES.map((name, index) => h("td.amount", { class: index % 2 ? null : "first" }, amountOr(row[name], { blankZero: true })));
