// A form that sends a file or is marked `data-long` shows how far the upload, and then the server, has come.

const box = Object.assign(document.createElement("label"), { className: "progress", role: "status" });
const words = box.appendChild(document.createElement("span"));
const bar = box.appendChild(document.createElement("progress"));
let timer = null;

export const sendsAFile = (form) => [...(form.elements ?? [])].some(({ files }) => files?.length);

function show(doing, percent) {
  words.textContent = `${doing}…`;
  if (percent === undefined) bar.removeAttribute("value");
  else bar.value = percent / 100;
}

async function ask() {
  const { doing, percent } = await fetch("/progress/").then((reply) => reply.json()).catch(() => ({}));
  if (doing) show(doing, percent);
}

function start() {
  show("Working");
  document.body.append(box); // Outside the part of the page that is redrawn.
  timer ??= setInterval(ask, 700);
}

function stop() {
  clearInterval(timer);
  timer = null;
  box.remove();
}

document.addEventListener("submit", (event) => {
  if (event.target.matches("[data-long]") && !event.defaultPrevented) start();
});

document.addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr } }) => {
  if (!elt.matches("[data-long]") && !sendsAFile(elt)) return;
  start();
  xhr.upload.addEventListener("progress", ({ loaded, total }) => show("Sending", (100 * loaded) / total));
  xhr.upload.addEventListener("load", () => show("Reading"));
  xhr.addEventListener("loadend", stop);
});
