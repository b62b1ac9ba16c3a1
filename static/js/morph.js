// Brings a page in line with fresh HTML by changing only what differs, so that what someone is
// typing or has chosen, their focus, their scroll and their zoom all stay as they are.

const isTick = (control) => control.type === "checkbox" || control.type === "radio";

export const controlsIn = (root) =>
  [...root.querySelectorAll("input:not([type=hidden], [type=file]), select, textarea")];

const valueOf = (control) => (isTick(control) ? control.checked : control.value);

export const valuesIn = (form) => new Map(controlsIn(form).map((each) => [each, valueOf(each)]));

export const areUnchanged = (values) => [...values].every(([control, value]) => valueOf(control) === value);

function servedValueOf(control) {
  if (isTick(control)) return control.defaultChecked;
  if (!control.options) return control.defaultValue;
  const options = [...control.options];
  return (options.find((option) => option.defaultSelected) ?? options[0])?.value ?? "";
}

// The server trims what it saves, and a space typed before a pause is not an edit.
const isSame = (one, other) => String(one).trim() === String(other).trim();

export const isEdited = (control) => !isSame(valueOf(control), servedValueOf(control));

// Records that the server now has this value, without touching what the control shows.
export function markSaved(control, value) {
  const shown = valueOf(control);
  if (isTick(control)) control.defaultChecked = value;
  else if (!control.options) control.defaultValue = value;
  else for (const option of control.options) option.defaultSelected = option.value === value;
  show(control, shown);
}

function show(control, value) {
  if (isSame(valueOf(control), value)) return;
  if (isTick(control)) control.checked = value;
  else control.value = value;
}

// A choice that is no longer offered stays chosen, for the server to refuse: a whisper to someone
// who has gone must not turn into a post for everyone.
export function choose(select, value, label) {
  const offered = [...select.options].find((option) => option.value === value);
  // A disabled option is not sent, and the server would take its default.
  if (offered) offered.disabled = false;
  else select.add(Object.assign(new Option(`${label} (no longer a choice)`, value), { title: label }));
  select.value = value;
}

// Returns what puts the control's present value back after a redraw.
function holding(control) {
  const { form, name, value, checked } = control;
  if (control.options) {
    const [option] = control.selectedOptions;
    const label = option?.title || option?.text;
    return () => option && choose(control, value, label);
  }
  if (!isTick(control)) return () => show(control, value);
  // A list can shift under its boxes, and a tick must stay with what was ticked.
  const list = control.parentElement.closest("[id]");
  const isHeir = (each) => each.form === form && each.name === name && each.value === value;
  return () => controlsIn(list).filter(isHeir).forEach((each) => show(each, checked));
}

export function morph(root, fresh) {
  const edited = controlsIn(root).filter(isEdited);
  // Who a post is from and to must not move by itself, even if nobody has touched it.
  const held = [...edited, ...root.querySelectorAll("[data-draft] select")].map(holding);
  // An edit keeps the value that it began from, by which the server spots a clash.
  const isHeld = (was) => edited.some(({ form, name }) => form === was.form && name === was.dataset.was);
  const starts = [...root.querySelectorAll("[data-was]")].filter(isHeld).map((was) => [was, was.value]);
  const focused = document.activeElement;
  morphChildren(root, fresh);
  for (const [was, value] of starts) was.value = value;
  for (const each of controlsIn(root)) if (isTick(each) || !edited.includes(each)) show(each, servedValueOf(each));
  for (const putBack of held) putBack();
  if (focused !== document.body && focused !== document.activeElement) {
    const heir = focused.isConnected ? focused : document.getElementById(focused.id);
    (heir ?? root.querySelector("[data-focus]"))?.focus({ preventScroll: true });
  }
}

function morphChildren(parent, fresh) {
  const wanted = new Set([...fresh.children].map((child) => child.id));
  for (const child of [...parent.children]) if (child.id && !wanted.has(child.id)) child.remove();
  const byId = new Map([...parent.children].map((child) => [child.id, child]));
  let cursor = parent.firstChild;
  for (const next of [...fresh.childNodes]) {
    const old = next.id ? byId.get(next.id) : cursor?.id ? null : cursor;
    if (old?.nodeName !== next.nodeName) {
      parent.insertBefore(next, cursor);
      continue;
    }
    // Moving a node would cost it its focus and scroll, so what stands in its way goes instead.
    while (cursor !== old && !cursor.id) cursor = removed(cursor);
    if (cursor === old) cursor = cursor.nextSibling;
    else parent.insertBefore(old, cursor);
    morphNode(old, next);
  }
  while (cursor) cursor = removed(cursor);
}

function removed(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function morphNode(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("[data-keep]")) return;
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "style" && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}
