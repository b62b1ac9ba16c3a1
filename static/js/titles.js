// After `[[` in a text marked `data-links`, offers the titles of the journal's pages.

import { suggest, withdraw } from "./suggesting.js";

// What has been typed of a title, and where it begins. A field for a title alone needs no brackets.
function typed({ value, selectionStart, dataset }) {
  if (dataset.links === "title") return { text: value, start: 0 };
  const found = /\[\[([^[\]|\n]{0,80})$/.exec(value.slice(0, selectionStart));
  return found && { text: found[1], start: found.index + 2 };
}

function choose(control, title) {
  const start = typed(control)?.start;
  if (start === undefined) return;
  const isWhole = control.dataset.links === "title";
  const closed = control.value.startsWith("]]", control.selectionStart) ? 2 : 0;
  control.setRangeText(isWhole ? title : `${title}]]`, start, isWhole ? control.value.length : control.selectionStart + closed, "end");
}

export async function offerTitles(target, isTyped) {
  const asked = isTyped && typed(target);
  if (!asked) return withdraw("Pages");
  const url = `${document.body.dataset.titles}?${new URLSearchParams({ q: asked.text })}`;
  const { titles = [] } = await fetch(url).then((reply) => reply.json()).catch(() => ({}));
  if (document.activeElement !== target || typed(target)?.text !== asked.text) return;
  suggest(target, "Pages", titles.map((title) => [title]), (title) => choose(target, title));
}
