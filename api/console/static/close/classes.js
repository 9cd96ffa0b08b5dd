// The settings of the reconciliation: the tolerance, and the class of each settlement account.

import { figure, formatAmount } from "../amounts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { announceChange } from "../live.js";
import { groupHeading } from "../pages/group.js";
import { action } from "../parts/actions.js";
import { amountField, ask, fieldProblem, textField } from "../parts/dialogs.js";
import { section } from "../parts/headings.js";
import { toast } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { listTable } from "../parts/tables.js";
import { call, get } from "../rest.js";
import { may } from "../session.js";
import { CLASS_NAMES } from "./pairs.js";

const PATH = "/reconciliation/settings";
const CLASSES = t("Classes of accounts", "Виды расчётов по счетам");
const KINDS = [...Object.entries(CLASS_NAMES), [null, t("Not a settlement", "Не участвуют в сверке")]];

const accountsOf = (rules, kind) => rules.filter((rule) => rule.class === kind).map((rule) => rule.account);

export function classesPage({ signal }) {
  const button = (key, label, work) => may("admin") && action(key, label, work);
  const draw = ({ tolerance, classes, classes_are_standard: standard }) => [
    section(
      t("Tolerance", "Допустимое расхождение"),
      h("div.panel.document", h("div.toolbar", h("strong", figure(tolerance)), h("span.muted.spacer", t("A difference of this size or less needs no explanation.", "Расхождение не больше этой суммы объяснять не нужно.")), button("tolerance", t("Edit…", "Изменить…"), () => editTolerance(tolerance)))),
    ),
    section(
      CLASSES,
      h("p.muted", t("A sub-account takes the class of the nearest account above it that is listed. Debts of unlike classes do not cancel.", "Субсчёт относится к виду ближайшего указанного счёта над ним. Долги разных видов друг друга не погашают.")),
      listTable(CLASSES, [[t("Class", "Вид"), ([, name]) => name, "tight"], [t("Accounts", "Счета"), ([kind]) => accountsOf(classes, kind).join(", "), "text"]], KINDS),
      h("div.toolbar", button("classes", t("Edit the table…", "Изменить таблицу…"), () => editClasses(classes)), !standard && button("standard", t("Back to the standard table…", "Вернуть стандартную таблицу…"), resetClasses)),
    ),
  ];
  const about = t("They hold for every period that is not signed.", "Действуют для всех неподписанных периодов.");
  return [groupHeading(t("Reconciliation rules", "Правила сверки"), { about }), region(signal, () => get(PATH), draw)];
}

async function save(title, content, changesOf, options) {
  if (!(await ask(title, content, t("Save", "Сохранить"), { ...options, submit: (values) => call("PATCH", PATH, changesOf(values)) }))) return;
  toast("good", t("The rules are saved.", "Правила сохранены."));
  announceChange();
}

const editTolerance = (tolerance) =>
  save(t("Tolerance", "Допустимое расхождение"), amountField(t("Amount", "Сумма"), "tolerance", { required: true, value: formatAmount(tolerance) }), (values) => values);

const resetClasses = () => save(CLASSES, h("p", t("Your changes to the table are dropped.", "Ваши изменения в таблице будут отменены.")), () => ({ classes: null }));

function editClasses(rules) {
  const fields = KINDS.map(([kind, name]) => textField(name, String(kind), { value: accountsOf(rules, kind).join(" "), maxlength: 5000 }));
  function changesOf(values) {
    const classes = [];
    for (const [kind] of KINDS) {
      for (const account of values[kind]?.split(/[\s;]+|,\s+/).filter(Boolean) ?? []) {
        if (classes.some((rule) => rule.account === account)) throw fieldProblem(String(kind), t(`Account ${account} is listed twice.`, `Счёт ${account} указан дважды.`));
        classes.push({ account, class: kind });
      }
    }
    return { classes };
  }
  return save(CLASSES, [h("p.muted", t("Put spaces between the accounts.", "Разделяйте счета пробелами.")), fields], changesOf, { wide: true });
}
