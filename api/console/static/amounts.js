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

const DECIMAL = /^(-?)(\d+)(?:\.(\d+))?$/;

const isZero = (amount) => amount !== null && /^-?[0.]+$/.test(amount);

export const unsigned = (amount) => amount.replace("-", "");

/** "-1234567.5" as "−1 234 567,50". Nothing is rounded. */
export function formatAmount(amount) {
  const [, sign, roubles, fraction = ""] = DECIMAL.exec(amount) ?? [];
  if (!roubles) return amount;
  const minus = sign && !isZero(amount) ? "−" : "";
  return `${minus}${roubles.replace(/\B(?=(\d{3})+$)/g, "\u00a0")},${fraction.replace(/0+$/, "").padEnd(2, "0")}`;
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
