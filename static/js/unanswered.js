// A write whose reply is lost may have gone through. Each redraw asks the server about it, and
// until the answer is yes, sending the same again uses the same one-time key, so it acts once.

import { complaint, isLost, onAnswer } from "./answers.js";
import { controlsIn, valuesIn } from "./morph.js";
import { askWhile, refresh } from "./page.js";
import { recall, remember } from "./storage.js";
import { toast } from "./toasts.js";

const STORE = `unanswered ${location.pathname}`;
const [MOST, ASK_FOR_MS, RETRY_MS] = [5, 600_000, 3000];
const latest = new WeakMap(); // What each form last sent, so that a double click has one key.
let retry = null;

// A write's state is "sent", then "lost" if no reply comes, then "missed" once the server has said
// that it does not have it. Even then it can still arrive, if it is held up on the way.
let writes = (recall(STORE, "sessionStorage") ?? [])
  .filter(({ at }) => Date.now() - at < ASK_FOR_MS)
  .map((write) => ({ ...write, state: write.state === "sent" ? "lost" : write.state }));

function update(once, write) {
  writes = [...writes.filter((each) => each.once !== once), ...(write ? [write] : [])].slice(-MOST);
  remember(STORE, writes.length ? writes : null, "sessionStorage");
}

export const actsOnce = (form) => form.matches("form:not([data-autosave]):has([name=once])");
export const isUnsure = (path) => writes.some((each) => each.state === "lost" && (!path || each.path === path));

askWhile(() => writes.length > 0);

const newKey = () => [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");

function saidBy({ path, formData }) {
  const pairs = [...formData].filter(([name]) => name !== "once" && name !== "csrfmiddlewaretoken");
  return JSON.stringify([path, pairs.map(([name, value]) => [name, value.name ?? value])]);
}

document.addEventListener("htmx:configRequest", (event) => {
  const { elt, path, formData, headers } = event.detail;
  if (elt.id === "page" && writes.length) headers["X-Unanswered"] = writes.map(({ once }) => once).join();
  if (!actsOnce(elt)) return;
  const [said, served, last] = [saidBy(event.detail), formData.get("once"), latest.get(elt)];
  const isDouble = last?.said === said && last.served === served && !elt.matches("[data-counts]");
  const same = writes.find((each) => each.said === said) ?? (isDouble ? last : null);
  if (!same && isUnsure(path)) {
    event.preventDefault();
    toast("That was not sent: the page is still finding out whether the one before went through.");
    return refresh();
  }
  latest.set(elt, { said, served, once: same?.once ?? newKey() });
  formData.set("once", latest.get(elt).once);
});

document.addEventListener("htmx:beforeRequest", ({ detail: { elt: form, xhr, requestConfig } }) => {
  if (!actsOnce(form)) return;
  const { said, once } = latest.get(form);
  const earlier = writes.find((each) => each.once === once);
  const write = { once, said, path: requestConfig.path, form: form.id, values: [...valuesIn(form).values()], at: Date.now() };
  update(once, { ...write, state: "sent" });
  onAnswer(xhr, () => {
    if (!isLost(xhr)) return update(once, xhr.status === 200 ? null : earlier);
    // A busy server has said why itself, which must stay to be read.
    const isBusy = xhr.status === 503;
    update(once, { ...write, state: isBusy ? "missed" : "lost", why: complaint(xhr) });
    toast(isBusy ? complaint(xhr) : `${complaint(xhr)} Finding out whether that went through…`);
  });
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr, requestConfig } }) => {
  const made = elt.id === "page" ? xhr.getResponseHeader("X-Went-Through")?.split(",") : null;
  if (!made) return;
  const asked = requestConfig.headers["X-Unanswered"].split(",");
  for (const write of writes.filter(({ once, state }) => asked.includes(once) && state !== "sent")) {
    if (made.includes(write.once)) wentThrough(write);
    else if (write.state === "lost") missed(write);
    else if (Date.now() - write.at > ASK_FOR_MS) update(write.once, null);
  }
});

function wentThrough(write) {
  update(write.once, null);
  toast("That went through after all.", "success");
  const form = document.getElementById(write.form);
  if (!form) return;
  const values = new Map(controlsIn(form).map((control, n) => [control, write.values[n]]));
  form.dispatchEvent(new CustomEvent("posted", { bubbles: true, detail: values }));
  if (form.id === "choice") refresh("");
}

function missed(write) {
  update(write.once, { ...write, state: "missed" });
  toast(`${write.why ?? ""} That has not gone through. What you typed is still here, and it is safe to try again.`, "error unsent");
}

// Not every page has a stream, whose return would redraw it.
document.addEventListener("stale", () => {
  clearTimeout(retry);
  if (isUnsure()) retry = setTimeout(refresh, RETRY_MS);
});
addEventListener("load", () => writes.length && refresh());
