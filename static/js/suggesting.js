// A list of suggestions under a text that is being typed, for the keyboard, a mouse or a finger.

const list = Object.assign(document.createElement("div"), { className: "titles", id: "titles", role: "listbox" });
let field = null;
let take = null;

function close() {
  list.remove();
  field?.removeAttribute("aria-activedescendant");
  field?.removeAttribute("aria-controls");
  field = null;
}

// Several scripts hear each key, and none may close another's list.
export function withdraw(label) {
  if (list.ariaLabel === label) close();
}

// Each choice is its text and, if it has one, a note. `onChoice` is given the text.
export function suggest(control, label, choices, onChoice) {
  if (!choices.length) return withdraw(label);
  list.ariaLabel = label;
  list.replaceChildren(...choices.map(option));
  document.body.append(list);
  const box = control.getBoundingClientRect();
  // Below the text or else above it, so as not to cover what is being typed.
  const lowest = visualViewport.offsetTop + visualViewport.height - list.offsetHeight;
  const above = box.top - list.offsetHeight;
  const top = box.bottom > lowest && above >= visualViewport.offsetTop ? above : Math.max(Math.min(box.bottom, lowest), 0);
  Object.assign(list.style, { left: `${box.left + scrollX}px`, top: `${top + scrollY}px` });
  [field, take] = [control, onChoice];
  field.setAttribute("aria-controls", list.id);
  select(list.firstChild);
}

function option([text, note], n) {
  const made = Object.assign(document.createElement("div"), { id: `title-${n}`, role: "option" });
  made.append(text);
  if (note) made.append(Object.assign(document.createElement("small"), { className: "muted", textContent: `\u00a0· ${note}` }));
  return made;
}

function select(chosen) {
  for (const each of list.children) each.ariaSelected = each === chosen;
  field.setAttribute("aria-activedescendant", chosen.id);
}

function choose(chosen) {
  const control = field;
  take(chosen.firstChild.textContent);
  close();
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("keydown", (event) => {
  const chosen = field && !event.isComposing && list.querySelector("[aria-selected=true]");
  const act = chosen && {
    ArrowDown: () => select(chosen.nextSibling ?? list.firstChild),
    ArrowUp: () => select(chosen.previousSibling ?? list.lastChild),
    Enter: () => choose(chosen),
    Escape: close,
  }[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}, true);

// The text keeps the focus. The choice waits for the click, which would else land on what is below.
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", ({ target }) => target !== list && choose(target.closest("[role=option]")));
document.addEventListener("focusout", close);
