const toasts = document.getElementById("toasts");

export function toast(text, kind = "error") {
  const element = Object.assign(document.createElement("div"), { className: `toast ${kind}` });
  element.append(Object.assign(document.createElement("span"), { textContent: text }));
  element.dataset.dismiss = "";
  toasts.replaceChildren(element);
}

// Good news and warnings leave by themselves; an error or a question waits to be read, or put right.
function expire() {
  for (const each of toasts.querySelectorAll(".success")) setTimeout(() => each.remove(), 3000);
  for (const each of toasts.querySelectorAll(".warning")) setTimeout(() => each.remove(), 12_000);
}

new MutationObserver(expire).observe(toasts, { childList: true });
expire();

// A field that saves itself may do so unasked, which must not take away word of another, lost write.
const drop = (which) => toasts.querySelector(which)?.remove();
document.addEventListener("posted", () => drop(".error:not(.unsent)"));
document.addEventListener("reconnected", () => drop(".outage"));

toasts.addEventListener("click", (event) => {
  if (!event.target.closest("[data-dismiss]")) return;
  event.preventDefault();
  event.target.closest(".toast").remove();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && toasts.replaceChildren());
