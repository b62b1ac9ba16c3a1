// Forms that save themselves. Each says what it began from, so that the server can spot a clash,
// and a field's text stays in this browser until the server is known to have it.

import { complaint, isLost, onAnswer, writtenBy } from "./answers.js";
import { areUnchanged, controlsIn, isEdited, markSaved, valuesIn } from "./morph.js";
import { recall, remember } from "./storage.js";
import { toast } from "./toasts.js";

const RETRY_MS = 5000;
const states = new WeakMap();

// `unanswered` is what has been sent with no word of how it went, which is no clash if it is found.
function stateOf(form) {
  if (!states.has(form)) states.set(form, { unanswered: [], failed: false, kept: false });
  return states.get(form);
}

const saves = (element) => element.matches?.("[data-autosave]");
const forms = () => [...document.querySelectorAll("[data-autosave]")];
const isUnsaved = (form) => controlsIn(form).some(isEdited) || stateOf(form).unanswered.length > 0;
const saveAll = () => forms().filter(isUnsaved).forEach((form) => form.requestSubmit());
const keyOf = (form) => `unsaved ${form.dataset.autosave} ${form.getAttribute("action")} ${form.id}`;
const statusOf = (form) => form.querySelector(".saving");

function say(form, text, { failed = false } = {}) {
  const [state, status] = [stateOf(form), statusOf(form)];
  state.failed = failed;
  clearTimeout(state.timer);
  if (!status) return failed && toast(text);
  status.textContent = text;
  status.classList.toggle("error", failed);
}

function keep(form) {
  if (!form.dataset.autosave) return;
  const [state, { text, was }] = [stateOf(form), form.elements];
  const unsaved = { text: text.value, was: was.value, unanswered: state.unanswered };
  state.kept = remember(keyOf(form), isUnsaved(form) ? unsaved : null);
}

function restore(form) {
  const [unsaved, { text, was }] = [form.dataset.autosave && recall(keyOf(form)), form.elements];
  if (!unsaved || isEdited(text)) return;
  text.value = unsaved.text;
  if (!isEdited(text)) return keep(form);
  was.value = unsaved.was;
  stateOf(form).unanswered = unsaved.unanswered;
  form.requestSubmit();
}

// What each of the form's "was" fields must hold once this has been saved.
function startsAfter(form, data) {
  const starts = [...form.querySelectorAll("[data-was]")];
  return Object.fromEntries(starts.map(({ name, dataset }) => [name, data.getAll(dataset.was).join(",")]));
}

function withUnanswered(form, data) {
  for (const starts of stateOf(form).unanswered) {
    for (const [name, text] of Object.entries(starts)) data.append(name, text);
  }
  return data;
}

function saved(form, { values, starts }, message) {
  for (const [control, value] of values) markSaved(control, value);
  for (const each of form.querySelectorAll("[data-was]")) each.value = starts[each.name] ?? each.value;
  stateOf(form).unanswered = [];
  keep(form);
  say(form, isUnsaved(form) ? "Saving…" : message);
  if (!isUnsaved(form)) stateOf(form).timer = setTimeout(() => say(form, ""), 5000);
}

function messageIn(xhr) {
  const reply = new DOMParser().parseFromString(xhr.responseText, "text/html");
  return [...reply.querySelectorAll(".toast > span")].at(-1)?.textContent ?? "";
}

function failed(form, xhr) {
  const state = stateOf(form);
  if (xhr.status === 409) return say(form, "Not saved: someone else changed this.", { failed: true });
  if (xhr.status === 422) return say(form, `Not saved. ${messageIn(xhr)}`, { failed: true });
  // A 403 comes after signing in again elsewhere, and the next redraw mends it.
  const passes = isLost(xhr) || xhr.status === 429 || xhr.status === 403;
  const comfort = state.kept ? " Your text is kept in this browser." : "";
  say(form, `Not saved${passes ? " yet" : ""}. ${complaint(xhr)}${comfort}`, { failed: true });
  if (passes) state.timer = setTimeout(() => form.isConnected && form.requestSubmit(), RETRY_MS);
}

document.addEventListener("input", ({ target: { form } }) => {
  if (!form || !saves(form)) return;
  keep(form);
  if (!stateOf(form).failed) say(form, "Saving…");
});

// A second copy of an open question could arrive after its answer, and ask again.
function isBeingAsked(form) {
  const { clashed, sent } = stateOf(form);
  return clashed && document.getElementById("question") && areUnchanged(sent.values);
}

document.addEventListener("htmx:configRequest", (event) => {
  const { elt, formData } = event.detail;
  if (!saves(elt)) return;
  if (isBeingAsked(elt)) event.preventDefault();
  else withUnanswered(elt, formData);
});

document.addEventListener("htmx:beforeRequest", ({ detail: { elt: form, xhr, requestConfig } }) => {
  if (!saves(form)) return;
  const state = stateOf(form);
  const [earlier, starts] = [state.unanswered, startsAfter(form, requestConfig.formData)];
  state.sent = { values: valuesIn(form), starts };
  // In an outage, the likely ones to have arrived are the first and the latest.
  state.unanswered = [...earlier.slice(0, 1), starts];
  keep(form);
  onAnswer(xhr, () => {
    state.clashed = xhr.status === 409;
    if (writtenBy(xhr)) return saved(form, state.sent, messageIn(xhr));
    if (!isLost(xhr)) state.unanswered = earlier;
    keep(form);
    if (xhr.status !== 200) failed(form, xhr);
  });
});

// A field tells of itself, so that its news covers neither another's nor an open question.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const form = detail.requestConfig.elt;
  if (saves(form) && statusOf(form) && detail.xhr.status !== 409) detail.shouldSwap = false;
});

document.addEventListener("answered", ({ target: form }) => {
  if (!saves(form)) return;
  stateOf(form).clashed = false;
  saved(form, stateOf(form).sent, "");
  // Another field's question may have been covered by this one.
  saveAll();
});

// The sign-in has ended, and the page is about to give way to the one that says so.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
  if (!xhr.getResponseHeader("HX-Redirect")?.includes("?next=")) return;
  for (const form of forms().filter(isUnsaved)) {
    stateOf(form).failed = true;
    if (stateOf(form).kept) remember("left unsaved", true, "sessionStorage");
  }
});

document.addEventListener("reconnected", saveAll);

addEventListener("beforeunload", (event) => {
  const isAtRisk = (form) => isUnsaved(form) && stateOf(form).failed && !stateOf(form).kept;
  if (forms().some(isAtRisk)) event.preventDefault();
});

addEventListener("pagehide", () => {
  for (const form of forms().filter(isUnsaved)) {
    navigator.sendBeacon(form.getAttribute("action"), withUnanswered(form, new FormData(form)));
  }
});

addEventListener("load", () => {
  forms().forEach(restore);
  if (!recall("left unsaved", "sessionStorage")) return;
  remember("left unsaved", null, "sessionStorage");
  toast("What you typed is kept in this browser. Sign in again, and it will be saved.", "warning");
});
