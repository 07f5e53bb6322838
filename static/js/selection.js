// Selects words on the page by dragging, by Shift-click, by two taps or with the arrow keys.
// A browser's own selection jumps about on positioned words, and cannot name their offsets.

const viewer = document.getElementById("viewer");
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const DRAG_PIXELS = 4;
const FINGER_PIXELS = 16; // A tap wanders, and misses small print, by about so much.

let anchor = null;
let focus = null;

const pieces = () => [...viewer.querySelectorAll("[data-words]")];
const textOf = (piece) => (piece.dataset.text ?? piece.textContent).trim();

function select(from, to) {
  [anchor, focus] = [from, to];
  const all = pieces();
  show(all, new Set(from === null ? [] : all.slice(Math.min(from, to), Math.max(from, to) + 1)));
}

function show(all, chosen) {
  for (const piece of all) piece.classList.toggle("selected", chosen.has(piece));
  const bar = document.getElementById("selection");
  if (!bar) return;
  bar.hidden = !chosen.size;
  bar.querySelector("[name=words]").value = [...chosen].map((piece) => piece.dataset.words).join();
  bar.querySelector("output").value = [...chosen].map(textOf).join(" ");
}

function nearest(all, x, y) {
  const distances = all.map((piece) => {
    const { left, right, top, bottom } = piece.getBoundingClientRect();
    // A word far along the same line is nearer than one just above or below.
    return Math.max(left - x, 0, x - right) + 8 * Math.max(top - y, 0, y - bottom);
  });
  return distances.indexOf(Math.min(...distances));
}

function isNear(piece, { clientX: x, clientY: y }) {
  const { left, right, top, bottom } = piece.getBoundingClientRect();
  return Math.max(left - x, x - right, top - y, y - bottom) < FINGER_PIXELS;
}

// A first tap takes a word, and the next one the words up to it. A tap beside them lets go.
function tap(all, pressed, event) {
  if (!isNear(all[pressed], event) || (anchor === pressed && focus === pressed)) select(null, null);
  else select(anchor ?? pressed, pressed);
}

viewer.addEventListener("pointerdown", (down) => {
  if (down.button !== 0 || !down.target.closest(".paper, .cells")) return;
  const all = pieces();
  if (!all.length) return;
  const pressed = nearest(all, down.clientX, down.clientY);
  const start = down.shiftKey && anchor !== null ? anchor : pressed;
  const onWord = down.shiftKey || down.target.closest("[data-words]");
  // A finger that comes down may be about to scroll, which must leave the selection alone.
  const byFinger = down.pointerType === "touch";
  if (!byFinger) select(onWord ? start : null, pressed);

  const drag = new AbortController();
  const until = { signal: drag.signal };
  let dragged = false;
  const follow = ({ clientX, clientY }) => {
    const [across, along] = [Math.abs(clientX - down.clientX), Math.abs(clientY - down.clientY)];
    dragged ||= byFinger ? across > Math.max(FINGER_PIXELS, along) : Math.hypot(across, along) >= DRAG_PIXELS;
    if (dragged) select(start, nearest(all, clientX, clientY));
  };
  document.addEventListener("pointermove", follow, until);
  if (byFinger) document.addEventListener("pointerup", () => dragged || tap(all, pressed, down), until);
  for (const end of ["pointerup", "pointercancel"]) document.addEventListener(end, () => drag.abort(), until);
});

viewer.addEventListener("click", ({ target }) => {
  if (target.closest("[data-clears]")) select(null, null);
});

viewer.addEventListener("keydown", (event) => {
  if (event.key === "Escape") select(null, null);
  const all = pieces();
  if (event.target.id !== "stage" || !(event.key in STEPS) || event.altKey || !all.length) return;
  event.preventDefault();
  const { left, top } = (viewer.querySelector(".marked") ?? event.target).getBoundingClientRect();
  const moved = Math.max(0, Math.min(all.length - 1, focus + STEPS[event.key]));
  const to = anchor === null ? nearest(all, left, top + DRAG_PIXELS) : moved;
  select(event.shiftKey && anchor !== null ? anchor : to, to);
  all[to].scrollIntoView({ block: "nearest", inline: "nearest" });
});

document.addEventListener("copy", (event) => {
  if (anchor === null || document.activeElement.id !== "stage") return;
  event.clipboardData.setData("text/plain", viewer.querySelector("output").value);
  event.preventDefault();
});

export function clearSelection() {
  select(null, null);
}

// A passage that a search found may skip words, as a table's row does on a printed page.
export function selectOffered() {
  const offered = new Set(document.getElementById("stage")?.dataset.selects.split(","));
  const all = pieces();
  const chosen = all.filter((piece) => piece.dataset.words.split(",").some((word) => offered.has(word)));
  [anchor, focus] = chosen.length ? [all.indexOf(chosen[0]), all.indexOf(chosen.at(-1))] : [null, null];
  show(all, new Set(chosen));
}
