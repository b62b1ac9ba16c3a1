// Pickers show what is chosen, and take the first match of their search at Enter.

import { itemsOf } from "./filters.js";

function showChosen(picker) {
  const tags = [...picker.querySelectorAll(":checked + span")].map((name) => Object.assign(name.cloneNode(true), { className: "tag" }));
  picker.querySelector(".picked").replaceChildren(...tags.flatMap((tag) => [tag, " "]));
}

const showAll = () => document.querySelectorAll(".picker").forEach(showChosen);

document.addEventListener("input", ({ target }) => {
  const picker = target.closest(".picker");
  if (picker && !target.matches("[data-filters]")) showChosen(picker);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const picker = target.closest(".picker[open]");
  if (!picker) return;
  if (key === "Escape") {
    picker.open = false;
    picker.querySelector("summary").focus();
  } else if (key === "Enter" && target.matches("[data-filters]")) {
    // It takes the first match, and must not send the form.
    event.preventDefault();
    if (target.value.trim()) itemsOf(target).find((item) => !item.hidden)?.control.click();
    target.select();
  }
});

// A redraw shows what is saved, and a reload can bring back earlier ticks.
document.addEventListener("drawn", showAll);
addEventListener("pageshow", showAll);
