// Listens to the campaign's stream. The page says "Live" only while it is connected and has caught up.
// Behind a proxy that holds the stream back, it asks every few seconds instead.

import { controlsIn, isEdited } from "./morph.js";
import { offer, refresh, refreshQueued } from "./page.js";

const GREETING_MS = 4000; // The server speaks as soon as a stream opens.
const RETRY_MS = 20_000;
const SILENCE_MS = 35_000; // The server says something every 15 seconds.
const POLL_MS = 2000;
const HIDDEN_POLL_MS = 15_000;
let source = null;
let timer = null;
let pollTimer = null;
let polling = false;
let heard = false;
let failures = 0;

function say(state, text) {
  const status = document.getElementById("status");
  if (status.className === state) return;
  status.className = state;
  status.textContent = text;
}

function hangUp() {
  source?.close();
  clearTimeout(timer);
  clearTimeout(pollTimer);
  heard = false;
}

function connect() {
  hangUp();
  // Browsers allow six connections to a host, so a hidden tab gives its own up.
  if (document.hidden) {
    timer = setTimeout(countNotices, HIDDEN_POLL_MS);
    return say("down", "Catching up…");
  }
  if (polling) poll();
  openStream();
}

function openStream() {
  let greeted = false;
  source = new EventSource(document.body.dataset.stream);
  timer = setTimeout(heldBack, GREETING_MS);
  source.onerror = () => {
    // Closed for good means refused, and the page itself will find out why.
    if (source.readyState === EventSource.CLOSED) refresh();
    lost();
  };
  source.addEventListener("gesture", ({ data }) => {
    document.dispatchEvent(new CustomEvent("gesture", { detail: JSON.parse(data) }));
  });
  // A page comes as its new lines, and runs of the last page's (campaigns/live/differences.py).
  let lines = [];
  source.addEventListener("page", ({ data }) => {
    const old = lines;
    lines = JSON.parse(data).flatMap((part) => (Array.isArray(part) ? old.slice(part[0], part[0] + part[1]) : part));
    source.onmessage({ data: "ping" });
    offer(lines.join("\n"));
  });
  source.onmessage = ({ data }) => {
    clearTimeout(timer);
    if (data === "poll") source.close();
    timer = data === "poll" ? setTimeout(connect, POLL_MS) : setTimeout(heldBack, SILENCE_MS);
    // Some proxies pass only the start of a reply, so it takes a second message to end the polling.
    if (greeted) {
      polling = false;
      clearTimeout(pollTimer);
    }
    greeted = heard = true;
    if (data !== "ping") refreshQueued();
  };
}

// The stream is closed, since a full buffer would come all at once and pass for a stream that works.
function heldBack() {
  source.close();
  timer = setTimeout(openStream, RETRY_MS);
  if (!polling) poll();
}

function poll() {
  polling = heard = true;
  pollTimer = setTimeout(poll, POLL_MS);
  refreshQueued();
}

async function countNotices() {
  timer = setTimeout(countNotices, HIDDEN_POLL_MS);
  const reply = await fetch(document.body.dataset.notices).catch(() => null);
  const count = reply?.ok ? Number(await reply.text()) : NaN;
  if (count >= 0) document.title = document.title.replace(/^(\(\d+\) )?/, count ? `(${count}) ` : "");
}

function lost() {
  hangUp();
  say("down", "Reconnecting…");
  timer = setTimeout(connect, Math.min(250 * 2 ** failures++, 3000));
}

// After an upgrade the page needs the new scripts, and takes them once nothing typed would be lost.
function reloadAfterUpgrade() {
  let outdated = false;
  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    const folder = detail.xhr.getResponseHeader("X-Static");
    if (folder) outdated = !import.meta.url.includes(folder);
  });
  document.addEventListener("idle", () => {
    if (outdated && !controlsIn(document.body).some(isEdited)) location.reload();
  });
}

export function listen() {
  reloadAfterUpgrade();
  document.addEventListener("drawn", () => {
    if (!heard) return;
    if (failures) document.dispatchEvent(new Event("reconnected"));
    failures = 0;
    say("up", "Live");
  });
  document.addEventListener("stale", lost);
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", lost);
  addEventListener("pagehide", hangUp);
  connect();
}
