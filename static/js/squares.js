// A click on the map uses a door or a token, or names a square: for the open offer, or to move there.

import { markOf, perform } from "./gestures.js";
import "./labels.js";
import { byTouch, cell, isInPlay, map, pointOf, squareAt } from "./map.js";
import { refresh } from "./page.js";
import { enqueue } from "./strokes.js";

const FINGER = 32;

// The first click only picks if a finger could have missed, or a reload would be lost.
const isWary = () => (byTouch() && cell() < FINGER) || document.querySelector("#panel[data-abandons]") !== null;

function clickBoard(event) {
  if (!isInPlay(event)) return;
  const point = pointOf(event);
  const lit = document.getElementById("lit").isPointInFill(point);
  const [handle, token] = [".handle", ".token"].map((kind) => event.target.closest(kind));
  if (handle) return perform(handle.dataset.query, "atOnce" in handle.dataset && !isWary());
  // The fallen can be walked onto, unless they can be helped from here.
  if (token && (!lit || "helpable" in markOf(token).dataset)) {
    return token.dispatchEvent(new CustomEvent("chosen", { bubbles: true, detail: markOf(token).dataset.query }));
  }
  const asked = document.querySelector("#choice [data-kind=square]");
  const move = document.querySelector("#map-move [data-kind=square]");
  if (asked) answer(asked, squareAt(point));
  else if (move && (lit || "anywhere" in move.form.dataset)) walk(move, squareAt(point));
}

function answer(asked, square) {
  const { form } = asked;
  const action = form.elements.do.value;
  const unsure = isWary() && asked.value !== square;
  if (action === "add_foes" && !unsure) {
    // The form stays as it is, for the next foe.
    asked.value = "";
    return enqueue(form, { values: { [asked.name]: square } });
  }
  asked.value = square;
  // Words are read over, with who may see them, before the button sends them.
  const hasWords = form.querySelector("[data-kind=text][required]");
  // An area is looked at, with who is caught, before the button sends it.
  const completes = (asked.required && asked.dataset.role !== "aim") || action === "add_characters";
  if (completes && !unsure && !hasWords && form.checkValidity()) form.requestSubmit();
  else asked.dispatchEvent(new Event("input", { bubbles: true }));
}

function walk(move, square) {
  if (isWary()) {
    const look = document.querySelector("#choice [name=look]")?.value ?? "";
    return refresh(`?${new URLSearchParams({ do: move.form.elements.do.value, [move.name]: square, look })}`);
  }
  move.value = square;
  move.form.requestSubmit();
}

map?.addEventListener("click", clickBoard);
