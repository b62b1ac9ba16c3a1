// What is being written stays in this browser until it has been posted.

import { choose, controlsIn } from "./morph.js";
import { takeWaitingQuotation } from "./posts.js";
import { recall, remember } from "./storage.js";

const keyOf = (form) => `draft ${form.dataset.draft}`;

function keep(form) {
  const named = controlsIn(form).filter((control) => control.name);
  const values = Object.fromEntries(named.map(({ name, value }) => [name, value]));
  remember(keyOf(form), values);
}

function restore(form) {
  const values = recall(keyOf(form)) ?? {};
  for (const [name, value] of Object.entries(values)) {
    const control = form.elements[name];
    if (!control) continue;
    if (!control.options || [...control.options].some((option) => option.value === value)) control.value = value;
    else if (values.text) choose(control, value, "Someone who has gone");
  }
  if (values.text || values.quoted || values.file_name) form.dispatchEvent(new Event("input", { bubbles: true }));
}

// "Speak as" on a person's page leads here, and counts before the voice of a draft.
function takeVoice(form) {
  const voice = new URLSearchParams(location.search).get("voice");
  if (!form?.elements.called || !voice || form.elements.voice.value === voice) return;
  choose(form.elements.voice, voice, "Someone who has gone");
  form.elements.called.value = "";
  form.elements.text.focus();
  history.replaceState(null, "", location.pathname);
  keep(form);
}

document.addEventListener("input", ({ target }) => {
  if (target.dataset.appends && target.value) {
    const text = target.form.elements[target.dataset.appends];
    const words = text.value.replace(/^ *\/r(oll)?\b.*$/im, "").trimEnd();
    text.value = `${words}${words && "\n"}${target.value} `;
    target.value = "";
    text.focus();
  }
  const form = target.closest("[data-draft]");
  if (form) keep(form);
});

document.addEventListener("posted", ({ target: form, detail: sent }) => {
  if (!form.dataset.draft) return;
  // If they have typed on, all of it stays: without its /w, the rest of a whisper would be public.
  if (form.elements.text.value === sent.get(form.elements.text)) form.elements.text.value = "";
  form.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) target.closest("[data-draft]")?.requestSubmit();
});

addEventListener("load", () => {
  document.querySelectorAll("[data-draft]").forEach(restore);
  takeVoice(document.getElementById("composer"));
  takeWaitingQuotation();
  if (document.querySelector(".line:target, #text:focus")) return;
  const start = document.querySelector("#unread-marker, .scene:not(:has(#newer)) .line:last-of-type");
  if (start?.getBoundingClientRect().top > innerHeight * 0.7) start.scrollIntoView({ block: start.id === "unread-marker" ? "start" : "center" });
});
