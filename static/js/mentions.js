// After `@` in a post, offers the names of those who would read it.

import { suggest, withdraw } from "./suggesting.js";

const MOST = 8;
let names = null; // Asked for once each time that a post has the focus.

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// What has been typed of a name, unless that is within code or a link to a page.
function typed({ value, selectionStart }) {
  const before = value.slice(0, selectionStart);
  const isWithin = (before.match(/`+/g)?.length ?? 0) % 2 || /\[\[[^\]\n]*$/.test(before);
  return isWithin ? undefined : /(?:^|[^\p{L}\p{N}_/@])@(?! )([^@\n]{0,60})$/u.exec(before)?.[1];
}

function ask({ elements: { scene, to } }) {
  const query = new URLSearchParams({ scene: scene.value, to: to?.value ?? "" });
  return fetch(`${document.body.dataset.names}?${query}`).then((reply) => reply.json()).catch(() => ({}));
}

// More may have been typed since the list was drawn.
function choose(control, name) {
  const [end, text] = [control.selectionStart, typed(control)];
  if (text !== undefined) control.setRangeText(`${name} `, end - text.length, end, "end");
}

export async function offerNames(target, isTyped) {
  const text = isTyped ? typed(target) : undefined;
  if (text === undefined) return withdraw("Names");
  const { names: all = [] } = await (names ??= ask(target.form));
  if (document.activeElement !== target || typed(target) !== text) return;
  const fitting = all.filter(([name]) => ` ${plain(name)}`.includes(` ${plain(text)}`));
  suggest(target, "Names", fitting.slice(0, MOST), (name) => choose(target, name));
}

document.addEventListener("focusout", () => (names = null));
