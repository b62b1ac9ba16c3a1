// Reading and answering posts: spoilers, links, quotations, and the composer's picture.

import { recall, remember } from "./storage.js";
import { toast } from "./toasts.js";

const LONGEST_EXCERPT = 1000;
const composer = () => document.getElementById("composer");
const onOneLine = (text) => text.replace(/\s+/g, " ").trim();
const changed = (form) => form.dispatchEvent(new Event("input", { bubbles: true }));

function openSpoiler(button) {
  // A redraw leaves this attribute alone.
  button.parentElement.setAttribute("open", "");
  button.nextElementSibling.focus({ preventScroll: true });
}

function copyLink(link) {
  // The clipboard API is missing on plain HTTP, which is how a home network is served.
  const fill = (event) => {
    event.clipboardData.setData("text/plain", link.href);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (isCopied) toast("The link is copied.", "success");
  else location.assign(link.href);
}

// A spoiler is never quoted, even if it is open.
function selectedIn(post) {
  const selection = getSelection();
  if (!post.contains(selection.anchorNode) || !post.contains(selection.focusNode)) return "";
  if ([...post.querySelectorAll(".spoiler")].some((each) => selection.containsNode(each, true))) return "";
  return [...onOneLine(String(selection))].slice(0, LONGEST_EXCERPT).join("");
}

// Only for the composer to show. The server works out the quotation for itself.
function openingOf(post) {
  const copy = post.cloneNode(true);
  for (const spoiler of copy.querySelectorAll(".spoiler")) spoiler.replaceWith("(spoiler)");
  return onOneLine(copy.textContent).replace(/^(.{140}).+/u, "$1…");
}

function quote(link) {
  const { quotes, scene, name } = link.dataset;
  const post = link.closest(".line").querySelector(".said");
  const excerpt = selectedIn(post);
  const values = { quoted: quotes, excerpt, quotation: `${name}: ${excerpt || openingOf(post)}` };
  if (composer()?.elements.scene.value === scene) return takeQuotation(values);
  // A page of earlier posts has no composer.
  remember(`quoting ${scene}`, values, "sessionStorage");
  location.assign(link.href);
}

function takeQuotation(values) {
  const form = composer();
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  changed(form);
  form.elements.text.focus();
}

// For when the draft has been restored.
export function takeWaitingQuotation() {
  const key = `quoting ${composer()?.elements.scene.value}`;
  const values = recall(key, "sessionStorage");
  if (values) takeQuotation(values);
  remember(key, null, "sessionStorage");
}

function detach(attachment) {
  for (const input of attachment.querySelectorAll("input")) input.value = "";
  changed(composer());
}

function showAttachments(form) {
  const { quoted, quotation, file, file_name: fileName } = form.elements;
  const [quoting, picturing] = form.querySelectorAll(".attachment");
  quoting.hidden = !quoted.value;
  quoting.querySelector("blockquote").textContent = quotation.value;
  picturing.hidden = !fileName.value;
  picturing.querySelector("b").textContent = fileName.value;
  picturing.querySelector(".error").hidden = file.files.length > 0;
}

const clicks = {
  ".spoiler > button": openSpoiler,
  "[data-copies-link]": copyLink,
  "[data-quotes]": quote,
  "#add-picture": () => document.getElementById("picture").click(),
  "[data-detaches]"(button) {
    detach(button.closest(".attachment"));
    composer().elements.text.focus();
  },
};

document.addEventListener("click", (event) => {
  for (const [selector, handle] of Object.entries(clicks)) {
    const element = event.target.closest(selector);
    if (!element) continue;
    event.preventDefault();
    handle(element);
  }
});

document.addEventListener("input", ({ target }) => target.id === "composer" && showAttachments(target));

// The server would say so only after the upload, which is long on a slow link.
document.addEventListener("htmx:confirm", (event) => {
  const { id, elements } = event.detail.elt;
  if (id !== "composer" || !elements.file.files.length || elements.description.value.trim()) return;
  event.preventDefault();
  toast("Describe the picture in a few words, for those who cannot see it.");
  elements.description.focus();
});

document.addEventListener("change", ({ target }) => {
  if (target.id !== "picture") return;
  const { form, files } = target;
  if (files.length) form.elements.file_name.value = files[0].name;
  changed(form);
  form.elements.description.focus();
});

document.addEventListener("paste", (event) => {
  const { target, clipboardData } = event;
  const isPicture = clipboardData.files[0]?.type.startsWith("image/") && !clipboardData.getData("text/plain");
  if (!isPicture || !target.closest("#composer")) return;
  event.preventDefault();
  const input = document.getElementById("picture");
  input.files = clipboardData.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

// Unless another has been chosen while the post was on its way.
document.addEventListener("posted", ({ target: form, detail: sent }) => {
  if (form.id !== "composer") return;
  for (const control of [form.elements.quoted, form.elements.file_name]) {
    if (control.value && control.value === sent.get(control)) detach(control.closest(".attachment"));
  }
});
