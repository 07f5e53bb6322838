// The workspace's keys, and keeping one's place while its panes are replaced.

import { commentArrived, commentLeaves } from "./comment_box.js";
import { restoreDrafts } from "./drafts.js";
import { clearSelection } from "./selection.js";
import { markShownCitation } from "./viewer.js";

const [CONFLICT, INCOMPLETE] = [409, 422];
const REFUSALS = [CONFLICT, INCOMPLETE]; // These come with the panes, which say what is wrong.
const work = document.getElementById("work");
const keysOn = document.getElementById("keys-on");
const scrolled = new Map();

function step(selector, by) {
  const links = [...document.querySelectorAll(selector)].filter((link) => link.checkVisibility());
  const current = links.findIndex((link) => link.ariaCurrent);
  const next = links[current + by];
  if (!next) return;
  // Marked at once, so that a second press goes on from here before the first is answered.
  for (const link of links) link.ariaCurrent = link === next ? "true" : null;
  next.focus();
  next.click();
}

const MOVES = {
  j: () => step("#row-list a", 1),
  k: () => step("#row-list a", -1),
  e: () => step(".passage [data-cites]", 1),
};

document.addEventListener("keydown", (event) => {
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (!keysOn.checked || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  // By Shift and not by letter case, so that Caps Lock never turns one approval into many.
  const key = event.key.length === 1 && event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  if (Object.hasOwn(MOVES, key)) return MOVES[key]();
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control || (event.repeat && work.contains(control))) return;
  event.preventDefault();
  if (control.matches("button")) control.click();
  else control.focus();
});

keysOn.checked = localStorage.getItem("keys") !== "off";
keysOn.addEventListener("change", () => localStorage.setItem("keys", keysOn.checked ? "on" : "off"));

work.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (REFUSALS.includes(detail.xhr.status)) Object.assign(detail, { shouldSwap: true, isError: false });
  for (const pane of work.querySelectorAll("[data-scroll]")) {
    scrolled.set(pane.dataset.scroll, pane.scrollTop);
  }
  if (detail.shouldSwap) commentLeaves();
  const form = detail.requestConfig.elt.closest("form");
  if (!form || detail.xhr.status !== 200) return;
  document.dispatchEvent(new CustomEvent("saved", { detail: form }));
  if (form.id !== "add-evidence") return;
  for (const word of document.querySelectorAll("#stage .selected")) word.classList.add("marked");
  clearSelection();
});

// An incomplete decision lacks its comment. The form is gone by now, so this listens on the page.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.status === INCOMPLETE && detail.requestConfig.parameters.outcome) {
    document.getElementById("comment").focus();
  }
});

function panesChanged() {
  for (const pane of work.querySelectorAll("[data-scroll]")) {
    pane.scrollTop = scrolled.get(pane.dataset.scroll) ?? 0;
  }
  work.querySelector("#row-list [aria-current]")?.scrollIntoView({ block: "nearest" });
  markShownCitation();
  restoreDrafts();
  commentArrived();
}

new MutationObserver(panesChanged).observe(document.getElementById("row"), { childList: true });
panesChanged();
