// One's own move shows at once. The redraw confirms it, and a refusal or a lost reply puts it back.

import { onAnswer } from "./answers.js";

function placeOf(square) {
  const [, letters, row] = square.trim().toUpperCase().match(/^([A-Z]{1,2})(\d{1,3})$/) ?? [];
  return letters && [[...letters].reduce((n, letter) => n * 26 + letter.charCodeAt() - 64, 0) - 1, row - 1];
}

document.addEventListener("htmx:beforeRequest", ({ detail: { elt: form, xhr } }) => {
  const sent = (name) => form.elements?.[name]?.value ?? "";
  const isAMove = form.id === "gesture" || form.id === "map-move" || (form.id === "choice" && form.closest("[data-moves]"));
  const [token, place] = [document.getElementById(`token-${sent("actor")}`), placeOf(sent("arg-square"))];
  if (!(isAMove && token && place) || sent("arg-who")) return;
  const [was, half] = [token.getAttribute("transform"), token.dataset.at.split(" ")[2] / 2];
  token.setAttribute("transform", was.replace(/translate\(.*?\)/, `translate(${place[0] + half} ${place[1] + half})`));
  onAnswer(xhr, () => xhr.status === 200 || token.setAttribute("transform", was));
});
