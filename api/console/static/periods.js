// Dates and reporting periods. A date stays text, as YYYY-MM-DD, so that no time zone can move it.

import { language, t } from "./language.js";

const QUARTER_STARTS = ["01-01", "04-01", "07-01", "10-01"];
const QUARTER_ENDS = ["03-31", "06-30", "09-30", "12-31"];
const DAY_MS = 24 * 3600 * 1000;
const MONTH = new Intl.DateTimeFormat(language, { month: "long", timeZone: "UTC" });
const MOMENT = new Intl.DateTimeFormat("ru", { dateStyle: "short", timeStyle: "short" });

/** @param {string} date */
const yearOf = (date) => Number(date.slice(0, 4));

/**
 * From 0 to 3.
 * @param {string} date
 */
const quarterOf = (date) => Math.floor((Number(date.slice(5, 7)) - 1) / 3);

/** @param {string} date */
const endsQuarter = (date) => QUARTER_ENDS.includes(date.slice(5));

/**
 * Whether a text is a day of the calendar on which a report could end.
 * @param {string} text
 */
export const isDate = (text) => /^(19|2\d)\d\d-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;

/** @param {string} date */
export const day = (date) => date.split("-").reverse().join(".");

/**
 * @param {string} first
 * @param {string} last
 */
export const days = (first, last) => `${day(first)} – ${day(last)}`;

/**
 * In the reader's time zone.
 * @param {string} timestamp
 */
export const moment = (timestamp) => MOMENT.format(new Date(timestamp));

/**
 * The reader's date at that moment.
 * @param {string | number} timestamp
 */
export const localDate = (timestamp) => new Date(timestamp).toLocaleDateString("sv");

/**
 * The last second of a date in the reader's time zone, as a timestamp.
 * @param {string} date
 */
export const endOfDay = (date) => new Date(`${date}T23:59:59`).toISOString();

/**
 * The moment at which a date, or one so many days later, begins in the reader's time zone.
 * @param {string} date
 */
export function startOfDay(date, daysLater = 0) {
  const start = new Date(`${date}T00:00:00`);
  start.setDate(start.getDate() + daysLater);
  return start.toISOString();
}

/**
 * A period by its last day: "Q2 2026", or the date where it ends no quarter.
 * @param {string} end
 */
export function periodName(end) {
  if (!endsQuarter(end)) return t(`To ${day(end)}`, `По ${day(end)}`);
  const quarter = quarterOf(end) + 1;
  return t(`Q${quarter} ${yearOf(end)}`, `${quarter} квартал ${yearOf(end)}`);
}

/**
 * @param {string} start
 * @param {string} end
 */
function isMonth(start, end) {
  const dayAfter = new Date(Date.parse(end) + DAY_MS);
  return start === `${end.slice(0, 8)}01` && dayAfter.getUTCDate() === 1;
}

/** @param {string} date */
const monthName = (date) => `${MONTH.format(new Date(date))} ${yearOf(date)}`;

/** @param {{period_start: string | null, period_end: string | null}} report */
export function periodOf({ period_start: start, period_end: end }) {
  if (!end) return t("period unknown", "период не определён");
  if (!start) return `… – ${day(end)}`;
  if (endsQuarter(end) && start === quarterStart(end)) return periodName(end);
  if (endsQuarter(end) && start === yearStart(end)) return periodName(end) + t(", year to date", ", с начала года");
  return isMonth(start, end) ? monthName(end) : days(start, end);
}

/** @param {string} date */
export const dayBefore = (date) => new Date(Date.parse(date) - DAY_MS).toJSON().slice(0, 10);

/** @param {string} date */
export const yearStart = (date) => `${yearOf(date)}-01-01`;

/** @param {string} date */
export const yearEndBefore = (date) => `${yearOf(date) - 1}-12-31`;

/** @param {string} date */
export const quarterStart = (date) => `${yearOf(date)}-${QUARTER_STARTS[quarterOf(date)]}`;

/** @param {string} date */
export const quarterEnd = (date) => nextQuarterEnd(quarterStart(date));

/**
 * The first days of the quarter that a date is in and of those before it, the latest first.
 * @param {string} date
 * @param {number} count
 */
export function quarterStartsBefore(date, count) {
  const latest = 4 * yearOf(date) + quarterOf(date);
  const starts = [];
  for (let quarter = latest; quarter > latest - count; quarter -= 1) {
    starts.push(`${Math.floor(quarter / 4)}-${QUARTER_STARTS[quarter % 4]}`);
  }
  return starts;
}

/**
 * The last days of the quarters that are over on a date, the latest first.
 * @param {string} date
 * @param {number} count
 */
export function quarterEndsBefore(date, count) {
  return quarterStartsBefore(date, count + 1)
    .slice(1)
    .map(nextQuarterEnd);
}

/**
 * The first end of a quarter after a date.
 * @param {string} date
 */
export function nextQuarterEnd(date) {
  const end = QUARTER_ENDS.find((each) => each > date.slice(5));
  return end ? `${yearOf(date)}-${end}` : `${yearOf(date) + 1}-${QUARTER_ENDS[0]}`;
}
