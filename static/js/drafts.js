// Keeps what was typed in a [data-draft] field until the server has taken it.

function keyOf(field, name = field.dataset.draft) {
  return `${field.closest("[data-writer]").dataset.writer}:${name}`;
}

export function switchDraft(field, name) {
  field.dataset.draft = name;
  field.value = sessionStorage.getItem(keyOf(field)) ?? "";
}

export function appendText(field, text) {
  field.value = [field.value, text].filter(Boolean).join(" ");
  sessionStorage.setItem(keyOf(field), field.value);
}

export function takeDraft(field, name) {
  const text = sessionStorage.getItem(keyOf(field, name));
  sessionStorage.removeItem(keyOf(field, name));
  return text;
}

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
