// Keeps what was typed in a [data-draft] field until the server has taken it.

const keyOf = (field) => `${field.closest("[data-writer]").dataset.writer}:${field.dataset.draft}`;

export function restoreDrafts() {
  for (const field of document.querySelectorAll("[data-draft]")) {
    const draft = sessionStorage.getItem(keyOf(field));
    if (draft === null || draft === field.value) continue;
    field.value = draft;
    field.closest("details")?.setAttribute("open", "");
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.dataset.draft) sessionStorage.setItem(keyOf(target), target.value);
});

document.addEventListener("saved", ({ detail: form }) => {
  for (const field of form.querySelectorAll("[data-draft]")) sessionStorage.removeItem(keyOf(field));
});

restoreDrafts();
