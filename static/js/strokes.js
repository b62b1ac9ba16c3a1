// A quick hand can be several strokes ahead of the server. Each waits with the tool and the choices
// that it was made with, and goes by a form of its own, which leaves the open tool alone.

import { markSaved } from "./morph.js";
import { isUnsure } from "./unanswered.js";

// A stroke follows the one before, so these are read as it is sent.
const FRESH = ["csrfmiddlewaretoken", "once", "seen"];
const waiting = [];
const carrier = Object.assign(document.createElement("form"), { hidden: true });
let sent = null;

export const waitingPaths = () => [sent, ...waiting].map((each) => each?.path ?? "").join("");

// `typed` are the inputs of the form that show what is being saved.
export function enqueue(form, { values = {}, typed = [], path = "" }) {
  const data = new FormData(form);
  for (const [name, value] of Object.entries(values)) data.set(name, value);
  waiting.push({ data, path, url: form.getAttribute("action"), typed: typed.map((input) => [input, input.value]) });
  sendNext();
}

export function sendNext() {
  const open = document.getElementById("choice");
  if (document.getElementById("page").ariaBusy || isUnsure()) return;
  sent = open && waiting.shift();
  if (!sent) return;
  for (const name of FRESH) if (open.elements[name]) sent.data.set(name, open.elements[name].value);
  const inputs = [...sent.data].map(([name, value]) => Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  carrier.replaceChildren(...inputs);
  htmx.ajax("POST", sent.url, { source: carrier }).catch(() => {});
}

carrier.dataset.stays = "";
carrier.addEventListener("posted", () => sent?.typed.forEach(([input, value]) => markSaved(input, value)));
document.body.append(carrier);
addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
