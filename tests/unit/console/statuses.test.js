import assert from "node:assert/strict";
import { test } from "node:test";
import { stepStatus } from "../../../api/console/static/close/checklist.js";
import { fileStatus } from "../../../api/console/static/parts/statuses.js";

const GOOD = { status: "RECOGNIZED", counts: true };
const IN_DOUBT = { status: "NEEDS_CHECK", counts: true };
const WITHDRAWN = { ...IN_DOUBT, counts: false, withdrawn_at: "2026-07-01T00:00:00Z" };

const processed = (...documents) => fileStatus({ status: "PROCESSED", documents }).label;

test("a file gets its tick only if none of its documents needs someone", () => {
  assert.equal(processed(GOOD, GOOD), "Processed");
  assert.equal(processed(GOOD, IN_DOUBT), "Needs a check");
  assert.equal(processed(GOOD, { ...GOOD, counts: false }), "Not counted");
});

test("a withdrawn document needs nobody, and a file of only such is withdrawn", () => {
  assert.equal(processed(GOOD, WITHDRAWN), "Processed");
  assert.equal(processed(WITHDRAWN), "Withdrawn");
});

test("a failed file with no documents is an error", () => {
  assert.equal(fileStatus({ status: "ERROR", documents: [] }).label, "Error");
});

test("a step counts what keeps it from being done", () => {
  const step = { step: "check", blocker_count: 2, remark_count: 4, waived_count: 1 };
  assert.equal(stepStatus({ ...step, status: "BLOCKED" }).label, "Not done: 2");
  assert.equal(stepStatus({ ...step, status: "ATTENTION" }).label, "Has remarks: 5");
  assert.equal(
    stepStatus({ ...step, status: "ATTENTION", remark_count: 0, waived_count: 0 }).label,
    "Not all is checked",
  );
});

test("signing that only waits for other steps is not shown as failed", () => {
  assert.equal(stepStatus({ step: "sign", status: "BLOCKED", blocker_count: 0 }).tone, "past");
});
