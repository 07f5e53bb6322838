// On a page of several forms, sending one keeps what was typed in the others.

const KEY = `unsaved:${document.querySelector("[data-unsaved-edits]").dataset.unsavedEdits}`;
const edited = new Set();
const stateOf = (field) => (field.type === "checkbox" ? "checked" : "value");

for (const [id, state] of Object.entries(JSON.parse(sessionStorage.getItem(KEY)) ?? {})) {
  const field = document.getElementById(id);
  if (!field) continue;
  field[stateOf(field)] = state;
  edited.add(field);
  field.form.querySelector("[data-unsaved]").hidden = false;
}
sessionStorage.removeItem(KEY);

document.addEventListener("input", ({ target }) => edited.add(target));

document.addEventListener("submit", ({ target: form }) => {
  const others = [...edited].filter((field) => field.form !== form);
  const states = others.map((field) => [field.id, field[stateOf(field)]]);
  sessionStorage.setItem(KEY, JSON.stringify(Object.fromEntries(states)));
});
