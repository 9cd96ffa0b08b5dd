// Dates and reporting periods. A date stays text, so that no time zone can move it.

import { t } from "./language.js";

const QUARTER_STARTS = ["01-01", "04-01", "07-01", "10-01"];
const QUARTER_ENDS = ["03-31", "06-30", "09-30", "12-31"];
const MOMENT = new Intl.DateTimeFormat("ru", { dateStyle: "short", timeStyle: "short" });

/** Whether a text is a day of the calendar, as YYYY-MM-DD, on which a report could end. */
export const isDate = (text) => /^(19|2\d)\d\d-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;

export const day = (date) => date.split("-").reverse().join(".");

/** In the reader's time zone. */
export const moment = (timestamp) => MOMENT.format(new Date(timestamp));

/** The reader's date at that moment, as YYYY-MM-DD. */
export const localDate = (timestamp) => new Date(timestamp).toLocaleDateString("sv");

/** The last second of a date in the reader's time zone, as a timestamp. */
export const endOfDay = (date) => new Date(`${date}T23:59:59`).toISOString();

/** A period by its last day: "Q2 2026", or the date where it ends no quarter. */
export function periodName(end) {
  const [year, quarter] = [end.slice(0, 4), QUARTER_ENDS.indexOf(end.slice(5)) + 1];
  return quarter ? t(`Q${quarter} ${year}`, `${quarter} квартал ${year}`) : t(`To ${day(end)}`, `По ${day(end)}`);
}

/** Takes anything with a `period_start` and a `period_end`. */
export function periodOf({ period_start: start, period_end: end }) {
  if (!end) return t("period unknown", "период не определён");
  const quarter = QUARTER_ENDS.indexOf(end.slice(5));
  const beginsOn = (first) => start === `${end.slice(0, 4)}-${first}`;
  if (quarter >= 0 && beginsOn(QUARTER_STARTS[quarter])) return periodName(end);
  if (quarter >= 0 && beginsOn(QUARTER_STARTS[0])) return periodName(end) + t(", year to date", ", с начала года");
  return `${start ? day(start) : "…"} – ${day(end)}`;
}

/** The first day of the quarter that a date is in. */
export const quarterStart = (date) => `${date.slice(0, 4)}-${QUARTER_STARTS.findLast((start) => start <= date.slice(5))}`;

/** The first days of the quarter that a date is in and of those before it, the latest first. */
export function quarterStartsBefore(date, count) {
  const latest = 4 * Number(date.slice(0, 4)) + QUARTER_STARTS.indexOf(quarterStart(date).slice(5));
  return Array.from({ length: count }, (_, back) => `${Math.floor((latest - back) / 4)}-${QUARTER_STARTS[(latest - back) % 4]}`);
}

/** The last day of the quarter that follows a date. */
export function nextQuarterEnd(date) {
  const end = QUARTER_ENDS.find((each) => each > date.slice(5));
  return end ? `${date.slice(0, 4)}-${end}` : `${Number(date.slice(0, 4)) + 1}-${QUARTER_ENDS[0]}`;
}
