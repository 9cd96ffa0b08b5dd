// A part of a page that loads its data, and keeps it fresh while the page is open.

import { h, refill } from "../dom.js";
import { t } from "../language.js";
import { onChange } from "../live.js";
import { Problem, serverReady } from "../rest.js";
import { failure, loading, notice } from "./notices.js";

const RECHECK_MS = 5000;
const REST_FACTOR = 2;

/**
 * Shows `draw(await load())` until `signal` aborts. The element has `reload()` and `redraw()`.
 * Only final outcomes are announced, so data that is `unsettled` is also asked for on a timer.
 */
export function region(signal, load, draw, unsettled = () => false) {
  const element = h("div.region", loading());
  let data, shown, timer, running, again;

  async function reload() {
    again = running;
    if (running || signal.aborted) return;
    running = true;
    clearTimeout(timer);
    await serverReady();
    const started = performance.now();
    if (await show()) timer = setTimeout(reload, RECHECK_MS);
    // A steady flow of changes must not keep the server on one reader's report.
    if (again) await new Promise((wake) => setTimeout(wake, REST_FACTOR * (performance.now() - started)));
    running = false;
    if (again) reload();
  }

  /** Returns whether to ask again without being told of a change. */
  async function show() {
    try {
      data = await load();
      if (signal.aborted) return false;
      const fresh = JSON.stringify(data);
      if (fresh !== shown) refill(element, draw(data));
      shown = fresh;
      return unsettled(data);
    } catch (error) {
      if (signal.aborted) return false;
      if (!(error instanceof Problem)) reportError(error);
      if (!error.isTemporary) data = undefined;
      shown = undefined;
      const stale = t("What is shown may be out of date.", "Показанные данные могли устареть.");
      refill(element, data === undefined ? failure(error, reload) : [notice("warn", `${error.message} ${stale}`), draw(data)]);
      return error.isTemporary;
    }
  }

  onChange(reload, signal);
  reload();
  return Object.assign(element, { reload, redraw: () => shown && refill(element, draw(data)) });
}
