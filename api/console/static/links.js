// The addresses of the pages.

import { keepsRussianChart } from "./names.js";
import { queryOf } from "./rest.js";

/** @typedef {Record<string, string | number | null | undefined>} Query */

/**
 * @param {string} path
 * @param {Query} query
 */
function link(path, query = {}) {
  const text = queryOf(query).toString();
  return text ? `#/${path}?${text}` : `#/${path}`;
}

export const links = {
  /** @type {(name: string, period?: string | null, query?: Query) => string} */
  report: (name, period, query) => link(name, { period, ...query }),

  /** @type {(ownId: string, otherId: string, period: string) => string} */
  pair: (ownId, otherId, period) => link(`reconciliation/${ownId}/${otherId}`, { period }),

  /** @type {(id: string) => string} */
  company: (id) => link(`companies/${id}`),

  /** @type {(id: string, period?: string | null, basis?: string | null) => string} */
  books: (id, period, basis) => link(`companies/${id}/books`, { period, basis }),

  /** @type {(id: string, period: string, account: string, basis?: string | null) => string} */
  lines: (id, period, account, basis) => link(`companies/${id}/books/lines`, { period, account, basis }),

  /**
   * `lines` of an account of the Russian chart. Books on another chart have none, so they open whole.
   * @type {(id: string, period: string, account: string, basis?: string | null) => string}
   */
  russianAccount: (id, period, account, basis) =>
    keepsRussianChart(id) ? links.lines(id, period, account, basis) : links.books(id, period, basis),

  /**
   * The `origins` of a line on the Russian chart, or its row for books on another one.
   * @type {(id: string, period: string, line: Query & {document: string, row: number}) => string}
   */
  russianLine: (id, period, line) =>
    keepsRussianChart(id) ? links.origins(id, period, line) : links.document(line.document, line.row),

  /** @type {(id: string, period?: string | null) => string} */
  statements: (id, period) => link(`companies/${id}/statements`, { period }),

  /** @type {(id: string, period: string, code: string, on?: string | null) => string} */
  statementLine: (id, period, code, on) => link(`companies/${id}/statements/line`, { period, code, on }),

  /** @type {(id: string, period?: string | null) => string} */
  loansAndItems: (id, period) => link(`companies/${id}/loans-and-items`, { period }),

  /** @type {(id: string, period: string, line: Query) => string} */
  origins: (id, period, line) => link(`companies/${id}/books/origins`, { period, ...line }),

  /** @type {(id: string, period?: string | null) => string} */
  checks: (id, period) => link(`companies/${id}/checks`, { period }),

  /** @type {(period: string, code: string, on?: string | null) => string} */
  groupLine: (period, code, on) => link("consolidation/line", { period, code, on }),

  /** @type {(period: string, kind: string, line: string) => string} */
  entries: (period, kind, line) => link("consolidation/entries", { period, kind, line }),

  /** @type {(id: string) => string} */
  close: (id) => link(`closes/${id}`),

  /** @type {(id: string) => string} */
  file: (id) => link(`files/${id}`),

  /** @type {(id: string, row?: number | null) => string} */
  document: (id, row) => link(`documents/${id}`, { row }),

  /** @type {(id: string, against?: string | null) => string} */
  changes: (id, against) => link(`documents/${id}/changes`, { against }),
};
