// Which page an address opens. A page is a function of `{signal, query, ids}` that returns its elements.

import { fill } from "./dom.js";
import { changesPage } from "./pages/changes.js";
import { companyPage } from "./pages/company.js";
import { completenessPage } from "./pages/completeness.js";
import { continuityPage } from "./pages/continuity.js";
import { documentPage } from "./pages/document.js";
import { filePage } from "./pages/file.js";
import { pairPage } from "./pages/pair.js";
import { reconciliationPage } from "./pages/reconciliation.js";
import { unlinkedPage } from "./pages/unlinked.js";
import { failure } from "./parts/notices.js";

const ID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const PAGES = new Map([
  ["", completenessPage],
  ["reconciliation", reconciliationPage],
  ["reconciliation/:id/:id", pairPage],
  ["continuity", continuityPage],
  ["unlinked", unlinkedPage],
  ["companies/:id", companyPage],
  ["files/:id", filePage],
  ["documents/:id", documentPage],
  ["documents/:id/changes", changesPage],
]);

let visit = new AbortController();

export function openPage({ focus = false } = {}) {
  visit.abort();
  visit = new AbortController();
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const page = PAGES.get(path.replace(ID, ":id")) ?? (() => failure({ status: 404 }));
  const main = document.querySelector("main");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  for (const tab of document.querySelectorAll("[data-section]")) {
    tab.ariaCurrent = tab.dataset.section === path.split("/")[0] ? "page" : null;
  }
  document.title = "Oborotka";
  fill(main, page({ signal: visit.signal, query: new URLSearchParams(query), ids: path.match(ID) }));
  main.scrollTo(0, 0);
  if (focus) main.focus();
}
