import "./autosave.js";
import "./calls.js";
import "./countdown.js";
import "./drafts.js";
import "./filters.js";
import "./forms.js";
import { isLost } from "./answers.js";
import { listen } from "./live.js";
import { refresh } from "./page.js";
import "./progress.js";
import "./search.js";
import "./shown.js";
import { toast } from "./toasts.js";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `zone=${encodeURIComponent(zone)}; path=/; max-age=31535000; samesite=lax`;

const clicks = {
  "[data-open]"(link, event) {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    link.closest("[data-menu]")?.removeAttribute("open");
    // A click made with the keyboard has no count.
    goToOffer = event.detail === 0;
    refresh(link.dataset.open || link.getAttribute("href"));
  },
  "[data-step]"(button) {
    const input = button.parentElement.querySelector("input");
    input.stepUp(Number(button.dataset.step));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  },
  "[data-copy]"(button) {
    button.previousElementSibling.select();
    // The clipboard API is missing on plain HTTP, which is how a home network is served.
    if (document.execCommand("copy")) toast("Copied.", "success");
  },
  "[data-print]": () => print(),
  "#menu"(button) {
    button.ariaExpanded = document.body.classList.toggle("menu-open");
  },
};

let goToOffer = false;

const openMenu = () => document.querySelector("[data-menu][open]");

// A click beside an open menu only closes it: it must not also walk across the map below.
document.addEventListener(
  "click",
  (event) => {
    const menu = openMenu();
    if (!menu || (menu.contains(event.target) && !event.target.closest("[data-shut]"))) return;
    menu.open = false;
    if (event.target.closest("#board")) event.stopPropagation();
  },
  true,
);
document.addEventListener("keydown", ({ key }) => key === "Escape" && openMenu()?.removeAttribute("open"));

document.addEventListener("click", (event) => {
  for (const [selector, handle] of Object.entries(clicks)) {
    const element = event.target.closest(selector);
    if (element) handle(element, event);
  }
});

document.addEventListener("drawn", ({ detail }) => {
  if (detail.query == null || !goToOffer) return;
  goToOffer = false;
  document.querySelector("#choice :is(select, input:not([type=hidden]), #commit)")?.focus();
});

// Suggestions are fetched at the first key, since many a visit has none. Offline, one types without them.
document.addEventListener("input", ({ target, isTrusted }) => {
  if (target.matches("[data-links]")) import("./titles.js").then((it) => it.offerTitles(target, isTrusted), () => {});
  if (target.matches("[data-draft] [name=text]")) import("./mentions.js").then((it) => it.offerNames(target, isTrusted), () => {});
});

// Where the log is out of sight, as on a phone, new dice and talk show for a moment.
let newest = document.querySelector("#feed .line")?.id;
document.addEventListener("drawn", () => {
  const line = document.querySelector("[data-peek] .line");
  if (!line || line.id === newest) return;
  newest = line.id;
  if (!line.querySelector(".dice, .said")) return;
  const { top, bottom } = line.getBoundingClientRect();
  if ((bottom > 0 && top < innerHeight - 60) || document.querySelector("#toasts .question")) return;
  const peek = Object.assign(document.createElement("div"), { className: "toast peek" });
  peek.append(...[...line.querySelectorAll(".privacy, .byline > b, .event > p, .xp, .said")].map((p) => p.cloneNode(true)));
  // The receipt for a roll would say the same.
  for (const each of document.querySelectorAll("#toasts :is(.peek, .success)")) each.remove();
  document.getElementById("toasts").append(peek);
  setTimeout(() => peek.remove(), 5000);
});

// A part of a page that asks for its own next step would stop for good at one dropped request.
document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr } }) => {
  if (!elt.matches("[data-retries]") || xhr.status === 200) return;
  if (!isLost(xhr) && xhr.status !== 429) return location.reload();
  elt.querySelector("[data-while-retrying]").hidden = false;
  setTimeout(() => htmx.trigger(elt, "retry"), 2000);
});

if (document.body.dataset.stream) listen();
