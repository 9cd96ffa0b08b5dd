// Which page an address opens. The rest of the address is in view.js.

import { CLOSE_PAGES } from "./close/index.js";
import { chartsPage } from "./directory/charts.js";
import { ratesPage } from "./directory/rates.js";
import { fill } from "./dom.js";
import { auditPage } from "./pages/audit.js";
import { changesPage } from "./pages/changes.js";
import { companyPage } from "./pages/company.js";
import { documentPage } from "./pages/document.js";
import { filePage } from "./pages/file.js";
import { companiesPage } from "./pages/group.js";
import { namesPage } from "./pages/names.js";
import { unlinkedPage } from "./pages/unlinked.js";
import { usersPage } from "./pages/users.js";
import { clearFailures, noSuchPage } from "./parts/notices.js";
import { leavePlace, returnToPlace } from "./place.js";
import { lookUp } from "./records.js";
import { STATEMENT_PAGES } from "./statements/index.js";
import { view } from "./view.js";

/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Visit
 * @property {AbortSignal} signal aborts when the page is left
 * @property {string[]} ids those in the page's path
 */

/** @typedef {(visit: Visit) => Child} Page */

const ID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/** @type {Record<string, Page>} */
const PAGES = {
  ...CLOSE_PAGES,
  ...STATEMENT_PAGES,
  unlinked: unlinkedPage,
  "unlinked/names": namesPage,
  group: companiesPage,
  "group/charts": chartsPage,
  "group/rates": ratesPage,
  "group/users": usersPage,
  "group/audit": auditPage,
  "companies/:id": companyPage,
  "files/:id": filePage,
  "documents/:id": documentPage,
  "documents/:id/changes": changesPage,
};

let visit = new AbortController();

/** @param {HTMLElement} main */
export function openPage(main) {
  visit.abort();
  visit = new AbortController();
  leavePlace();
  // While the old page is still laid out. Later, the browser would lay out one that has only «Loading…».
  main.scrollTo(0, 0);
  const path = view.open();
  const page = lookUp(PAGES, path.replace(ID, ":id")) ?? noSuchPage;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  clearFailures();
  document.title = "Oborotka";
  fill(main, page({ signal: visit.signal, ids: path.match(ID) ?? [] }));
  returnToPlace(main);
}
