// The page viewer: opens citations, brings their words into sight, and zooms.

import { selectOffered } from "./selection.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];
const FIT = ZOOMS.indexOf(1);
const viewer = document.getElementById("viewer");
let zoom = FIT;

function revealHighlight() {
  const stage = document.getElementById("stage");
  const marked = stage?.querySelector(".marked")?.getBoundingClientRect();
  if (!marked) return;
  const frame = stage.getBoundingClientRect();
  const aside = marked.right > frame.right || marked.left < frame.left;
  stage.scrollBy(aside ? marked.left - frame.left - 64 : 0, marked.top - frame.top - frame.height / 3);
}

export function markShownCitation() {
  const showing = document.getElementById("stage")?.dataset.showing;
  for (const link of document.querySelectorAll("[data-cites]")) {
    link.ariaCurrent = link.dataset.cites === showing ? "true" : null;
  }
}

function pageChanged() {
  selectOffered();
  revealHighlight();
  markShownCitation();
}

function setZoom(step) {
  zoom = step ? Math.max(0, Math.min(ZOOMS.length - 1, zoom + step)) : FIT;
  viewer.style.setProperty("--zoom", ZOOMS[zoom]);
  viewer.classList.toggle("enlarged", zoom > FIT);
  document.getElementById("zoom").textContent = `${ZOOMS[zoom] * 100}%`;
  revealHighlight();
}

document.addEventListener("click", (event) => {
  const zoomButton = event.target.closest("[data-zoom]");
  if (zoomButton) setZoom(Number(zoomButton.dataset.zoom));

  const passage = event.target.closest(".passage > blockquote, .value > summary")?.closest(".passage");
  const link = passage?.querySelector("[data-cites]") ?? event.target.closest("[data-cites]");
  if (!link || event.ctrlKey || event.metaKey) return;
  if (!passage) event.preventDefault(); // A value also unfolds, to be edited.
  htmx.ajax("GET", link.href, { source: viewer, target: viewer });
  // On a phone the page stands below the panes, out of sight.
  if (!event.target.closest(".hint")) viewer.scrollIntoView({ block: "nearest" });
});

new MutationObserver(pageChanged).observe(viewer, { childList: true });
pageChanged();
