// A called test opens where it is shown. Its form is its own, so the page's open offer stays.

import { morph } from "./morph.js";

const asked = new WeakMap(); // Each form's newest request.

async function draw(form) {
  const choices = [...new FormData(form)].filter(([name]) => name.startsWith("arg-"));
  const request = fetch(`${form.dataset.call}?${new URLSearchParams(choices)}`)
    .then((reply) => (reply.ok && !reply.redirected ? reply.text() : null))
    .catch(() => null);
  asked.set(form, request);
  const html = await request;
  if (html === null || asked.get(form) !== request) return;
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html });
  morph(form.querySelector("[data-keep]"), fresh.content);
}

const drawOpenOnes = () => document.querySelectorAll("details[open] > [data-call]").forEach(draw);

// A notice links to its test.
function openLinked() {
  const details = document.querySelector(".called:target details");
  if (details) details.open = true;
}

document.addEventListener("toggle", ({ target }) => target.matches(".called details") && drawOpenOnes(), true);
document.addEventListener("input", ({ target }) => target.form?.dataset.call && draw(target.form));
document.addEventListener("drawn", drawOpenOnes);
addEventListener("load", openLinked);
addEventListener("hashchange", openLinked);
