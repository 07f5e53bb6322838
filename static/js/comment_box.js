// On a slow link, the old row's comment box is still there when the next row has been asked for.
// What is typed into it meanwhile belongs to the row that is coming.

import { appendText, switchDraft, takeDraft } from "./drafts.js";

const NEXT_ROW = "next-row"; // After a decision, only the server knows which that is.
const work = document.getElementById("work");
const box = () => document.getElementById("comment");

work.addEventListener("htmx:beforeRequest", ({ detail: { elt } }) => {
  const coming = elt.dataset.row ?? (elt.closest("#decision, #confirm-passes") && NEXT_ROW);
  if (!coming || !box()) return;
  box().dataset.own ??= box().dataset.draft;
  switchDraft(box(), coming);
});

export function commentLeaves() {
  if (box()?.dataset.own) box().dataset.draft = box().dataset.own;
}

export function commentArrived() {
  const typedAhead = box() && takeDraft(box(), NEXT_ROW);
  if (typedAhead) appendText(box(), typedAhead);
}

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  work.addEventListener(failure, () => {
    if (!box()?.dataset.own) return;
    switchDraft(box(), box().dataset.own);
    commentArrived();
  });
}

work.addEventListener("click", ({ target }) => {
  if (!target.dataset.repeats) return;
  appendText(box(), target.dataset.repeats);
  box().focus();
});
