// Selects words on the page by dragging, by Shift-click or with the arrow keys.
// A browser's own selection jumps about on positioned words, and cannot name their offsets.

const viewer = document.getElementById("viewer");
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const DRAG_PIXELS = 4;

let anchor = null;
let focus = null;

const pieces = () => [...viewer.querySelectorAll("[data-words]")];
const textOf = (piece) => (piece.dataset.text ?? piece.textContent).trim();

function select(from, to) {
  [anchor, focus] = [from, to];
  const all = pieces();
  const chosen = new Set(from === null ? [] : all.slice(Math.min(from, to), Math.max(from, to) + 1));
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

viewer.addEventListener("pointerdown", (down) => {
  if (down.button !== 0 || !down.target.closest(".paper, .cells")) return;
  const all = pieces();
  if (!all.length) return;
  const pressed = nearest(all, down.clientX, down.clientY);
  const start = down.shiftKey && anchor !== null ? anchor : pressed;
  const onWord = down.shiftKey || down.target.closest("[data-words]");
  select(onWord ? start : null, pressed);

  const drag = new AbortController();
  const follow = ({ clientX, clientY }) => {
    if (Math.hypot(clientX - down.clientX, clientY - down.clientY) < DRAG_PIXELS) return;
    select(start, nearest(all, clientX, clientY));
  };
  document.addEventListener("pointermove", follow, { signal: drag.signal });
  for (const end of ["pointerup", "pointercancel"]) {
    document.addEventListener(end, () => drag.abort(), { signal: drag.signal });
  }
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
