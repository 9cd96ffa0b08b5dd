// The addresses of the pages.

import { queryOf } from "./rest.js";

function link(path, query = {}) {
  const text = queryOf(query).toString();
  return `#/${path}${text && `?${text}`}`;
}

export const links = {
  report: (name, period, query) => link(name, { period, ...query }),
  pair: (ownId, otherId, period) => link(`reconciliation/${ownId}/${otherId}`, { period }),
  company: (id) => link(`companies/${id}`),
  books: (id, period, basis) => link(`companies/${id}/books`, { period, basis }),
  lines: (id, period, account, basis) => link(`companies/${id}/books/lines`, { period, account, basis }),
  close: (id) => link(`closes/${id}`),
  file: (id) => link(`files/${id}`),
  document: (id, row) => link(`documents/${id}`, { row }),
  changes: (id, against) => link(`documents/${id}/changes`, { against }),
};
