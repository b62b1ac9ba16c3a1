import "./dragging.js";
import "./own_move.js";
import "./panes.js";
import "./pointing.js";
import "./rail.js";
import "./tokens.js";

// With many in the order, the strip scrolls to whoever's turn it is.
let turn = null;

function followTurn() {
  const active = document.querySelector("#order .active");
  if (!active || active.href === turn) return;
  turn = active.href;
  const strip = active.closest("ol");
  strip.scrollLeft = active.parentElement.offsetLeft - strip.clientWidth / 4;
}

followTurn();
document.addEventListener("drawn", followTurn);
