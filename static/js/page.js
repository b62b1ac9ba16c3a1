// Draws the page again from the server: after a write, news from the stream, or a change of choices.
// One request is out at a time, and a newer wish replaces an older one. A page that the stream or a
// write's reply has brought needs no request.

import { controlsIn, isEdited, morph } from "./morph.js";

const NOT_CHOICES = ["csrfmiddlewaretoken", "once", "seen"];
const page = document.getElementById("page");
const isGone = () => document.getElementById("gone") !== null;
// The server says why an offer in such a menu is unavailable only when it is told that one is open.
const hasMenuOpen = () => document.querySelector("[data-offers][open]") !== null;
let busy = false; // A request for the page is out.
let writes = 0;
let wanted = null; // { query }: what to fetch next; without a query, the present choices.
let inFlight = null;
let pause = null;
let openings = 0; // How often the person has asked for a query.
let missed = null; // A query whose request failed, which is still wanted.

let mustAsk = () => false;
let pushed = null; // The newest page from the stream, until it is drawn. It has nothing opened.
let replied = null; // The page from a write's reply, which the stream will bring again.
let hasChosen = location.search.length > 1; // Something is open that the page would not open by itself.

export function refresh(query) {
  if (query != null) openings += 1;
  want(query);
}

// Whether what is open on the page is about to give way to something else.
export const isOpening = () => (wanted?.query ?? missed ?? (busy && !inFlight.drawn ? inFlight.query : null)) != null;

function want(query) {
  if (query != null) abandon();
  wanted = { query: query ?? wanted?.query };
  next();
}

// For someone else's change, which the server draws after what people are waiting for.
export function refreshQueued() {
  wanted ??= { queued: true };
  next();
}

const keyless = (html) => html.replace(/name="(csrfmiddlewaretoken|once)" value="[^"]*"/g, "");
const isSame = (one, other) => one && other && keyless(one) === keyless(other);

export function offer(html) {
  pushed = isSame(html, replied) ? null : html;
  replied = null;
  next();
}

// For a reason why only the page's own request will do.
export function askWhile(reason) {
  mustAsk = reason;
}

// Waits for a pause in typing.
export function refreshIn(milliseconds) {
  hasChosen = true;
  abandon();
  clearTimeout(pause);
  missed = null;
  wanted = { query: wanted?.query };
  pause = setTimeout(() => {
    pause = null;
    next();
  }, milliseconds);
  next();
}

// The reply that is on its way is out of date; it will be asked for again.
function abandon() {
  if (!busy || inFlight.abandoned) return;
  wanted = { query: wanted?.query ?? inFlight.query };
  inFlight.abandoned = true;
}

// Returns what to call at its end, with the query to open unless another was asked for meanwhile,
// and the page for that query if the reply has it.
export function writeStarted() {
  const before = openings;
  writes += 1;
  abandon();
  next();
  return (query, html) => {
    writes -= 1;
    if (isSame(pushed, html)) pushed = null;
    // Anything else that has come meanwhile may be older than the reply, or newer.
    replied = openings === before && !(busy || writes || wanted || pushed || pause || hasMenuOpen()) ? html : null;
    if (replied) return draw(html, query);
    want(openings === before ? query : null);
  };
}

function presentChoices() {
  const form = document.getElementById("choice");
  if (!form) return document.getElementById("place") ? "?" : location.search;
  return choicesIn(form);
}

// A form never changes its target by itself, so one that is still the same actor's must be asked for.
function changesChoices(fresh) {
  const [old, now] = [document, fresh].map((root) => root.querySelector("#choice"));
  const isKept = old?.elements.do && old.elements.actor?.value === now?.elements.actor?.value;
  return isKept && choicesIn(old) !== choicesIn(now);
}

function draw(html, query) {
  [inFlight, missed] = [{ query, isPushed: query == null }, null];
  htmx.swap(page, html, { swapStyle: "morph" }, { contextElement: page });
  next();
}

function choicesIn(form) {
  const values = new URLSearchParams(new FormData(form));
  for (const name of NOT_CHOICES) values.delete(name);
  return `?${values}`;
}

async function next() {
  if (pushed && !(busy || writes || pause || wanted)) {
    const html = pushed;
    pushed = null;
    if (!(hasChosen || missed != null || isGone() || hasMenuOpen() || mustAsk())) return draw(html, null);
    wanted = { queued: true };
  }
  page.ariaBusy = busy || writes || wanted ? "true" : null;
  if (!page.ariaBusy) document.dispatchEvent(new Event("idle"));
  if (busy || writes || pause || !wanted) return;
  [busy, inFlight, wanted, pushed] = [true, wanted, null, null];
  [inFlight.query, missed] = [inFlight.query ?? missed, null];
  // An open menu, or where a reader is in a long page, holds whatever else they open.
  const besides = hasMenuOpen() ? "menu" : document.getElementById("place")?.dataset.query;
  const query = inFlight.query ?? presentChoices();
  const url = location.pathname + (besides ? `${query || "?"}&${besides}` : query);
  const headers = inFlight.queued ? { "X-Queued": "yes" } : {};
  await htmx.ajax("GET", url, { source: page, target: page, swap: "morph", headers }).catch(() => {});
  busy = false;
  next();
}

htmx.defineExtension("morph", {
  isInlineSwap: () => false,
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    if (target !== page) {
      morph(target, fragment);
      return [...target.children];
    }
    if (inFlight.isPushed && changesChoices(fragment)) {
      wanted ??= { queued: true };
      return [];
    }
    // A link to another step overrules where the slider was left.
    if (inFlight.query != null) target.querySelector("#choice:has([type=range])")?.reset();
    morph(target, fragment);
    inFlight.drawn = true;
    if (inFlight.query != null) {
      hasChosen = /=[^&]/.test(inFlight.query);
      // The address must not reopen an offer that has been left behind.
      history.replaceState(null, "", location.pathname + location.hash);
      // What was changed while the offer was on its way has yet to reach the odds.
      const form = document.getElementById("choice");
      if (form && controlsIn(form).some(isEdited)) [hasChosen, wanted] = [true, wanted ?? {}];
    }
    if (target.querySelector("#choice[data-address]")) history.replaceState(null, "", presentChoices());
    htmx.process(target);
    document.dispatchEvent(new CustomEvent("drawn", { detail: inFlight }));
    return [];
  },
});

page.addEventListener("toggle", ({ target }) => target.matches("[data-offers][open]") && refresh(), true);

page.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.elt !== page) return;
  if (inFlight.abandoned) detail.shouldSwap = false;
  // A page that is back needs its own scripts and styles.
  if (isGone() && detail.xhr.status === 200) location.reload();
});
page.addEventListener("htmx:responseError", ({ detail }) => {
  if (detail.elt !== page) return;
  // The page is gone, or is no longer this person's to see.
  if (isGone() && detail.xhr.status === 404) document.dispatchEvent(new CustomEvent("drawn", { detail: inFlight }));
  else if (detail.xhr.status < 500) location.reload();
  else failed();
});
for (const name of ["htmx:sendError", "htmx:timeout"]) {
  page.addEventListener(name, ({ detail }) => detail.elt === page && failed());
}
// Shorter than for a write, which may be an upload.
page.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.elt === page) detail.xhr.timeout = 10_000;
});

function failed() {
  if (!inFlight.abandoned) missed = inFlight.query;
  document.dispatchEvent(new Event("stale"));
}
