// Sending files and following each to its outcome. It knows no elements; tray.js shows it.
//
// A company's files go one at a time, oldest first, so that of two versions of a report the later one ends current.
// Other companies' files do not wait for them, and a request that stalls is given up. The list outlives a reload.

import { announceChange, onChange } from "../live.js";
import { allCompanies, nameOf } from "../names.js";
import { isUnfinished } from "../parts/statuses.js";
import { get, sendFile, serverReady } from "../rest.js";
import { session } from "../session.js";

const KEY = "oborotka.uploads";
const SENT_AT_ONCE = 2;
const ATTEMPTS = 3;
const PAUSE_MS = 1000;
const STALL_MS = 20_000;
// Once the bytes have gone, the server may have a whole zip to read.
const ANSWER_MS = 180_000;
const RECHECK_MS = 5000;
// Files are processed in about the order sent, so asking after the first few is enough for a while.
const FOLLOWED_AT_ONCE = 40;
const KEPT_OVER_RELOAD = 500;
// A reload loses the bytes.
const AFTER_RELOAD = { QUEUED: "NOT_SENT", SENDING: "UNSURE" };

/**
 * `items` are `{name, member, file, companyId, periodEnd, status, share, refusal, id, card}`. `member` is a path in the
 * zip that `file` is; `id` and `card` are the stored file's. Announces `change`, and `progress` when only a `share` has moved.
 */
export const uploads = Object.assign(new EventTarget(), {
  items: (JSON.parse(sessionStorage.getItem(KEY)) ?? []).map((each) => ({ ...each, status: AFTER_RELOAD[each.status] ?? each.status })),
});

let following = false;

export const isUnsent = (each) => each.status === "QUEUED" || each.status === "SENDING";
export const isOver = (each) => !isUnsent(each) && !isUnfinished(each) && each.status !== "UNPLACED";

/** Without `companyId`, each file goes to the company that its header names. */
export function upload(files, companyId = null, periodEnd = null) {
  const oldestFirst = files.toSorted((a, b) => a.lastModified - b.lastModified);
  uploads.items.push(...oldestFirst.map((file) => ({ name: file.name, file, companyId, periodEnd, status: "QUEUED" })));
  uploads.dispatchEvent(new Event("added"));
  advance();
}

export function sendAgain(each, companyId = each.companyId) {
  Object.assign(each, { companyId, status: "QUEUED", refusal: null });
  advance();
}

export function cancel(each) {
  if (each.status === "SENDING") return each.request.abort();
  each.status = each.unanswered ? "UNSURE" : "NOT_SENT";
  advance();
}

/** Follow the file that took the place of one that was moved to another company. */
export function followInstead(oldId, card) {
  for (const each of uploads.items) if (each.id === oldId) Object.assign(each, { id: card.id, card, companyId: card.legal_entity_id, status: card.status });
  advance();
}

export function clearFinished() {
  uploads.items = uploads.items.filter((each) => isUnsent(each) || isUnfinished(each));
  advance();
}

function advance() {
  const busy = new Set(uploads.items.filter((each) => each.status === "SENDING").map((each) => each.companyId));
  for (const each of uploads.items) {
    if (each.status !== "QUEUED" || busy.has(each.companyId) || busy.size >= SENT_AT_ONCE) continue;
    busy.add(each.companyId);
    Object.assign(each, { status: "SENDING", share: 0, request: new AbortController() });
    deliver(each).then((outcomes) => {
      uploads.items.splice(uploads.items.indexOf(each), 1, ...outcomes.map((outcome) => ({ ...each, ...outcome })));
      advance();
      announceChange();
    });
  }
  uploads.dispatchEvent(new Event("change"));
}

/** What became of the file, or of each member of a zip. Sending twice is safe: the server knows the bytes. */
async function deliver(each) {
  for (let attempt = 1; ; attempt += 1) {
    await serverReady();
    try {
      const { items } = await send(each);
      return items.map((item) => outcomeOf(item, each));
    } catch (problem) {
      // Only a refusal proves that the file did not arrive: a lost answer or a proxy's error does not.
      each.unanswered ||= problem.status === 0 || (problem.status >= 500 && !problem.detail.code);
      if (!problem.isTemporary) return [{ status: "REJECTED", refusal: problem.detail }];
      if (attempt === ATTEMPTS || each.request.signal.aborted) return [each.unanswered ? { status: "UNSURE" } : { status: "NOT_SENT", refusal: problem.detail }];
      await new Promise((wake) => setTimeout(wake, PAUSE_MS * attempt));
    }
  }
}

function send(each) {
  const giveUp = () => each.request.abort();
  let timer = setTimeout(giveUp, STALL_MS);
  function onProgress(share) {
    clearTimeout(timer);
    timer = setTimeout(giveUp, share < 1 ? STALL_MS : ANSWER_MS);
    each.share = share;
    uploads.dispatchEvent(new Event("progress"));
  }
  const query = { legal_entity_id: each.companyId, period_end: each.periodEnd, member: each.member, skip_known: true };
  return sendFile("/files", query, each.file, { signal: each.request.signal, onProgress }).finally(() => clearTimeout(timer));
}

function outcomeOf({ name, member, legal_entity_id: companyId, file_id: id, refusal }, { unanswered }) {
  const named = { name, member, companyId, unanswered: false };
  if (id) return { ...named, status: "UPLOADED", id };
  if (refusal.code !== "DUPLICATE_FILE") return { ...named, status: refusal.code === "NOT_PLACED" ? "UNPLACED" : "REJECTED", refusal };
  // After a lost answer, the twin is most likely this very upload.
  return unanswered ? { ...named, status: "UPLOADED", id: refusal.file_id } : { ...named, status: "KNOWN", refusal };
}

async function follow() {
  if (!uploads.items.length) return;
  if (following) return announceChange();
  following = true;
  await serverReady();
  // Finished files too, while there is room: a later one may have replaced them.
  const waiting = uploads.items.filter(isUnfinished);
  const finished = uploads.items.filter((each) => each.id && isOver(each));
  for (const each of [...waiting, ...finished.reverse()].slice(0, FOLLOWED_AT_ONCE)) {
    const { id } = each;
    try {
      const card = await get(`/files/${id}`);
      if (!nameOf(card.legal_entity_id)) await allCompanies();
      if (each.id === id) Object.assign(each, { card, status: card.status });
    } catch (problem) {
      if (problem.status === 404 && each.id === id) Object.assign(each, { status: "DELETED", id: null, card: null });
    }
  }
  following = false;
  advance();
}

onChange(follow);
setInterval(() => uploads.items.some(isUnfinished) && !following && follow(), RECHECK_MS);
addEventListener("beforeunload", (event) => uploads.items.some(isUnsent) && event.preventDefault());
addEventListener("pagehide", () => {
  if (!session.user) return;
  // A card can be large, and is asked for again.
  const kept = ({ name, member, companyId, status, refusal, id }) => ({ name, member, companyId, status: id ? "UPLOADED" : status, refusal, id });
  sessionStorage.setItem(KEY, JSON.stringify(uploads.items.slice(-KEPT_OVER_RELOAD).map(kept)));
});
