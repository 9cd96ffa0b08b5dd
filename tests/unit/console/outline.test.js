import assert from "node:assert/strict";
import { test } from "node:test";
import { FIGURES } from "../../../api/console/static/amounts.js";
import { amountSought, faultyColumn, Outline } from "../../../api/console/static/tree/outline.js";

function entry(number, parent, level, name, more) {
  const amounts = Object.fromEntries(FIGURES.map((figure) => [figure, "0.00"]));
  return { row_number: number, parent_row_number: parent, level, name, data_type: "BU", ...amounts, ...more };
}

const ENTRIES = [
  entry(1, null, 0, "60"),
  entry(2, 1, 0, "60", { data_type: "NU" }),
  entry(3, 2, 1, "Берёзка", { counterparty_inn: "7701000001", closing_credit: "1500.50" }),
  entry(4, 3, 1, "Берёзка", { data_type: "NU" }),
  entry(5, 3, 2, "Договор"),
  entry(6, null, 0, "62"),
];

function outlineOf(entries, findings = new Map()) {
  const outline = new Outline(findings);
  outline.add(entries);
  return outline;
}

const numbers = (rows) => rows.map((row) => row.number);

test("a further indicator stands beside its item, not below it", () => {
  const depths = outlineOf(ENTRIES).rows.map((row) => row.depth);
  assert.deepEqual(depths, [0, 0, 1, 1, 2, 0]);
});

test("folding an item hides what is below it and keeps its further lines", () => {
  const outline = outlineOf(ENTRIES);
  outline.setOpen(outline.byNumber(1), false);
  assert.deepEqual(numbers(outline.visible), [1, 2, 6]);
  assert.equal(outline.byNumber(5).position, -1);
  assert.equal(outline.byNumber(6).position, 2);
});

test("a chosen level also holds for rows that come later", () => {
  const outline = outlineOf(ENTRIES.slice(0, 2));
  outline.openTo(1);
  outline.add(ENTRIES.slice(2));
  assert.deepEqual(numbers(outline.visible), [1, 2, 3, 4, 6]);
});

test("uncovering a row opens all that is above it", () => {
  const outline = outlineOf(ENTRIES);
  outline.openTo(0);
  outline.uncover(outline.byNumber(5));
  assert.deepEqual(numbers(outline.visible), [1, 2, 3, 4, 5, 6]);
});

test("a finding marks every row above its own, so that folding cannot hide it", () => {
  const outline = outlineOf(ENTRIES, new Map([[5, [{ code: "SUM" }]]]));
  assert.deepEqual(numbers(outline.rows.filter((row) => row.holdsFindings)), [1, 3]);
  assert.ok(outline.hasFindings);
});

test("the sheet's total stays in sight when all is folded", () => {
  const outline = outlineOf(ENTRIES);
  outline.openTo(0);
  outline.addTotals([{ row_number: 7, data_type: "BU" }]);
  assert.deepEqual(numbers(outline.visible), [1, 2, 6, 7]);
});

test("a search finds an item once, by its name, its INN or an amount", () => {
  const outline = outlineOf(ENTRIES);
  for (const text of ["БЕРЕЗКА", "7701000001", "1 500,5", "1,500.50", "1\u00a0500.50"])
    assert.deepEqual(numbers(outline.search(text)), [3], text);
  assert.deepEqual(outline.search(" "), []);
});

test("three digits may begin an amount, and fewer must be all of its roubles", () => {
  const amounts = ["15.00", "-150.00", "1500", "0.00", null];
  assert.deepEqual(amounts.filter(amountSought("15")), ["15.00"]);
  assert.deepEqual(amounts.filter(amountSought("150")), ["-150.00", "1500"]);
  assert.deepEqual(amounts.filter(amountSought("1500,00")), ["1500"]);
  assert.deepEqual(amounts.filter(amountSought("0")), []);
  assert.equal(amountSought("Икс"), null);
});

test("a remark leads to the amount that it is about", () => {
  const amounts = ["0", "7", "1", "2", "0", "9"];
  const about = (finding, own = amounts) => faultyColumn({ amounts: own, findings: [{}, finding] });
  assert.equal(about({ figure: "closing" }), 5);
  assert.equal(about({ figure: "opening" }), 1);
  assert.equal(about({ figure: "turnover_credit" }), 3);
  assert.equal(about({}, amounts.with(2, null)), 2);
  assert.equal(about({}), -1);
});
