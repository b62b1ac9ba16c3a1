// Counts down to each deadline. A timer is not a live region, so a screen reader stays quiet.

const UNITS = [["d", 86_400], ["h", 3600], ["min", 60], ["s", 1]];
let skew = 0; // How far the server's clock is ahead of this one.

function inWords(seconds) {
  if (seconds <= 0) return "time is up";
  const first = UNITS.findIndex(([, size]) => seconds >= size);
  const parts = UNITS.map(([name, size], n) => `${Math.floor((seconds % (UNITS[n - 1]?.[1] ?? Infinity)) / size)} ${name}`);
  // Seconds show only in the last ten minutes.
  return `${parts.slice(first, seconds < 600 ? undefined : Math.min(first + 2, 3)).join(" ")} left`;
}

function tick() {
  for (const timer of document.querySelectorAll("[data-until]")) {
    const words = `(${inWords(Math.ceil((Date.parse(timer.dataset.until) - Date.now() - skew) / 1000))})`;
    if (timer.textContent !== words) timer.textContent = words;
  }
}

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const ahead = Date.parse(detail.xhr.getResponseHeader("Date")) - Date.now();
  // The header is good to a second or two.
  if (!Number.isNaN(ahead)) skew = Math.abs(ahead) > 3000 ? ahead : 0;
});
document.addEventListener("drawn", tick);
setInterval(tick, 1000);
tick();
