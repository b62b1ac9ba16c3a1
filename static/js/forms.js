// What happens around a write, so that it acts once and nothing typed is lost.

import { complaint, isLost, writtenBy } from "./answers.js";
import { areUnchanged, valuesIn } from "./morph.js";
import { refreshIn, writeStarted } from "./page.js";
import { sendsAFile } from "./progress.js";
import { toast } from "./toasts.js";
import { actsOnce } from "./unanswered.js";

const NEW_PAGE = /<template id="new-page">(.*)<\/template>$/s;
const sent = new WeakMap(); // Each request's form, and its values as they went out.
let clickWrote = false;
let asker = null; // The form that the open question is about.

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "post") detail.headers["X-Page"] = location.pathname;
});
// htmx would parse the page in a reply for nothing.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  detail.serverResponse = detail.serverResponse?.replace(NEW_PAGE, "");
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.requestConfig.verb !== "post" || detail.elt.matches("[data-reads]")) return;
  const form = detail.elt;
  if (sendsAFile(form)) detail.xhr.timeout = 0;
  sent.set(detail.xhr, valuesIn(form));
  clickWrote = !form.matches("[data-counts]");
  const ended = writeStarted();
  // On the request itself, since its form may have left the page by the time that it ends.
  detail.xhr.addEventListener("loadend", () => finish(form, detail.xhr, ended));
});

function finish(form, xhr, ended) {
  // The page is on its way out, and a refresh could send it somewhere else.
  if (xhr.getResponseHeader("HX-Redirect")) return;
  const written = writtenBy(xhr);
  if (written) {
    if (form.id === "question") answered(asker);
    form.dispatchEvent(new CustomEvent("posted", { bubbles: true, detail: sent.get(xhr) }));
  } else if (xhr.status === 409) {
    asker = form;
    document.querySelector("#question button")?.focus();
  } else if (xhr.status !== 200 && xhr.status !== 422 && !form.matches("[data-autosave]")) {
    if (!isLost(xhr)) toast(complaint(xhr));
    else if (!actsOnce(form)) toast(`${complaint(xhr)} That may not have been saved.`);
  }
  // Or choosing the same file again would not count as a change.
  for (const input of form.querySelectorAll("[type=file]:not([data-until-posted])")) input.value = "";
  if (form.matches("[data-stays]")) ended(null);
  else ended(written?.query, xhr.responseText.match(NEW_PAGE)?.[1]);
}

function answered(form) {
  if (form?.matches("[data-autosave]")) form.dispatchEvent(new Event("answered", { bubbles: true }));
  else form?.reset();
}

// Unless its writer has gone on typing in the meantime.
function clear({ target: form, detail: values }) {
  if (form.matches("[data-clear]") && areUnchanged(values)) form.reset();
}

document.addEventListener("posted", clear, true);

// Before the form hears of it, which would begin a long upload that is sure to be refused.
document.addEventListener(
  "change",
  (event) => {
    const { files, dataset } = event.target;
    if (!(files?.[0]?.size > dataset.mostMb * 2 ** 20)) return;
    event.stopPropagation();
    event.target.value = "";
    toast(`That file is over ${dataset.mostMb} MB.`);
  },
  true,
);

document.addEventListener("input", ({ target }) => {
  if (!target.closest("#choice") || !target.name) return;
  refreshIn(target.type === "text" ? 250 : 0);
});

// The page can change between the two clicks of a double click, and the second would then act
// on something that nobody has seen. A form that counts clicks takes both.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2) clickWrote = false;
    if (clickWrote && event.target.closest("button:not([type=button]), #board")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

// A slow form that has no one-time key.
document.addEventListener("submit", ({ target, submitter }) => {
  if (target.matches("[data-once]") && submitter) Object.assign(submitter, { disabled: true, textContent: "Working…" });
});

addEventListener("pageshow", (event) => event.persisted && location.reload());
