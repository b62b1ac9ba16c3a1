// Search boxes that narrow a list as one types.

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
export const itemsOf = (search) => [...document.getElementById(search.dataset.filters).querySelectorAll("[data-words]")];

function narrow(search) {
  const words = plain(search.value).split(/\s+/);
  for (const item of itemsOf(search)) item.hidden = !words.every((word) => plain(item.dataset.words).includes(word));
}

const narrowAll = () => document.querySelectorAll("[data-filters]").forEach(narrow);

document.addEventListener("input", ({ target }) => target.matches("[data-filters]") && narrow(target));
// A redraw shows every item again, and a reload can bring back what was typed.
document.addEventListener("drawn", narrowAll);
addEventListener("pageshow", narrowAll);
