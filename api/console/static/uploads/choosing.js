// Choosing files, by dropping them or with the picker, and saying whose they are. A zip is sent whole, and the server opens it.

import { fill, h } from "../dom.js";
import { counted, t } from "../language.js";
import { allCompanies, shortName } from "../names.js";
import { companyOptions } from "../parts/companies.js";
import { ask, dateField, selectField } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { toast } from "../parts/notices.js";
import { upload } from "./queue.js";

export function uploadButton(companyId, kind = "primary") {
  const onclick = () => {
    picker.value = "";
    picker.onchange = () => offer([...picker.files], companyId);
    picker.click();
  };
  return h("button", { class: kind, "data-key": `upload ${companyId}`, onclick }, icon("upload"), t("Upload files", "Загрузить файлы"));
}

// One for the whole console: a page may be drawn anew while the picker is open.
const picker = h("input", { type: "file", multiple: true, hidden: true });

/** Files dropped on an element with `data-company` go to that company; elsewhere, each goes to the company that its header names. */
export function acceptDrops(allowed) {
  const hint = h("div.drop-hint", { hidden: true });
  const targetOf = (event) => event.target.closest?.("[data-company]");
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  let marked = null;

  function mark(target, dragging) {
    marked?.classList.remove("drop-target");
    marked = target;
    marked?.classList.add("drop-target");
    hint.hidden = !dragging;
    const whose = target?.dataset.companyName && shortName(target.dataset.companyName);
    fill(hint, icon("upload"), whose ? t(`Upload to ${whose}`, `Загрузить для ${whose}`) : t("Drop to sort the files by their headers", "Отпустите: файлы разойдутся по организациям из заголовков"));
  }

  // Without preventDefault the browser would leave the console to show the file.
  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = allowed ? "copy" : "none";
    if (allowed) mark(targetOf(event), true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || mark(null, false));
  addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    mark(null, false);
    if (!allowed) return;
    const owner = targetOf(event)?.dataset.company;
    droppedFiles(event.dataTransfer)
      .then((files) => (files.length ? upload(files, owner) : toast("warn", t("There are no files to upload.", "Нет файлов для загрузки."))))
      .catch((error) => toast("bad", error.message));
  });
  return allowed ? [hint, picker] : null;
}

/** Folders are opened, all but their hidden and temporary files. */
async function droppedFiles({ items }) {
  const dropped = [...items].filter((item) => item.kind === "file");
  const files = await Promise.all(dropped.map((item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry()) : item.getAsFile())));
  return files.flat();
}

async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch) if (!/^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)/.test(inner.name)) files.push(...(await filesIn(inner)));
  }
  return files;
}

async function offer(files, companyId) {
  if (!files.length) return;
  const companies = await allCompanies().catch((problem) => toast("bad", problem.message));
  if (!companies) return;
  const count = counted(files.length, ["file", "files"], ["файл", "файла", "файлов"]);
  const fields = [
    h("ul.chosen-files", files.map((file) => h("li.clipped", file.name))),
    selectField(t("Company", "Организация"), "company", [["", t("As each file's header says", "По заголовку каждого файла")], ...companyOptions(companies)], { chosen: companyId }),
    dateField(
      t("Last day of the period (optional)", "Последний день периода (необязательно)"),
      "period",
      {},
      t("A report for another period then waits for a check.", "Ведомость за другой период будет ждать проверки."),
    ),
  ];
  const answer = await ask(t(`Upload ${count}`, `Загрузка: ${count}`), fields, t("Upload", "Загрузить"));
  if (answer) upload(files, answer.company, answer.period);
}
