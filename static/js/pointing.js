// Pointing at a square for all to see, and measuring between two for oneself.

import { map, pointOf, squareAt } from "./map.js";
import { toast } from "./toasts.js";

const SHOWN_MS = 4000;
let start = null; // Where a measurement began.
let asked = "";

function drawn(tag, attributes, parent) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return (parent ?? document.getElementById("pointers")).appendChild(element);
}

function caption(x, y, text, parent) {
  // Turned inward near an edge, where it would be cut off.
  const anchor = x < 2 ? "start" : x > map.dataset.width - 3 ? "end" : "middle";
  const below = y < map.dataset.height - 1;
  const transform = `translate(${x + 0.5} ${y + (below ? 1.4 : -0.2)}) scale(.025)`;
  drawn("text", { transform, "text-anchor": anchor }, parent).textContent = text;
}

document.addEventListener("gesture", ({ detail: { encounter, square, text } }) => {
  if (!map || !location.pathname.endsWith(`/${encounter}/`)) return;
  const [x, y] = square;
  const pointer = drawn("g", { class: "pointer" });
  for (const r of [0.15, 0.35, 0.55]) drawn("circle", { cx: x + 0.5, cy: y + 0.5, r }, pointer);
  caption(x, y, text, pointer);
  document.getElementById("pointed").textContent = text;
  setTimeout(() => pointer.remove(), SHOWN_MS);
});

async function point(at) {
  const csrfmiddlewaretoken = document.querySelector("[name=csrfmiddlewaretoken]").value;
  const body = new URLSearchParams({ at, csrfmiddlewaretoken });
  const reply = await fetch("point/", { method: "POST", body, headers: { "HX-Request": "true" } }).catch(() => null);
  if (reply?.status === 422) toast(new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("span").textContent);
  else if (!reply?.ok) toast("The others could not be shown that.", "error outage");
}

async function measure(end) {
  const query = (asked = String(new URLSearchParams({ from: squareAt(start), to: squareAt(end) })));
  const [x1, y1, x2, y2] = [start.x, start.y, end.x, end.y].map(Math.floor);
  const { text } = await fetch(`measure/?${query}`).then((reply) => reply.json()).catch(() => ({}));
  if (query !== asked || !text) return;
  document.querySelector(".measured")?.remove();
  const line = drawn("g", { class: "measured" });
  drawn("path", { d: `M${x1}.5 ${y1}.5L${x2}.5 ${y2}.5` }, line);
  caption(x2, y2, text, line);
  document.getElementById("pointed").textContent = `${squareAt(start)} to ${squareAt(end)}: ${text}`;
}

// One click or tap on each end, so that it needs no dragging.
map?.addEventListener("click", (event) => {
  if (!event.target.closest("#board")) return;
  const here = pointOf(event);
  if (map.dataset.tool === "point") point(squareAt(here));
  if (map.dataset.tool !== "measure") return;
  const isEnd = start !== null;
  start ??= here;
  measure(here).then(() => isEnd && (start = null));
});

map?.addEventListener("pointermove", (event) => {
  const here = start && event.target.closest("#board") && pointOf(event);
  if (here && !asked.endsWith(`=${squareAt(here)}`)) measure(here);
});

if (map) {
  new MutationObserver(() => {
    if (map.dataset.tool === "measure") return;
    [start, asked] = [null, ""];
    document.querySelector(".measured")?.remove();
  }).observe(map, { attributeFilter: ["data-tool"] });
}
