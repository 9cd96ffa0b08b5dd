// The pages of the close, for the router, and their sections, for the top bar.

import { t } from "../language.js";
import { completenessPage } from "../pages/completeness.js";
import { continuityPage } from "../pages/continuity.js";
import { pairPage } from "../pages/pair.js";
import { reconciliationPage } from "../pages/reconciliation.js";

export const CLOSE_PAGES = [
  ["", completenessPage],
  ["reconciliation", reconciliationPage],
  ["reconciliation/:id/:id", pairPage],
  ["continuity", continuityPage],
];

/** `[path, label]`, in the bar's order. */
export const closeSections = () => [
  ["", t("Completeness", "Комплектность")],
  ["reconciliation", t("Reconciliation", "Сверка ВГО")],
  ["continuity", t("Continuity", "Перенос остатков")],
];

/** `[path, label]` of the close's settings, which stand in the section "Group". */
export const closeSettings = () => [];

/** `[label, address]` of a company's pages, before that of its files. */
export const closeCompanyPages = () => [];
