// Keeps a double click, a stray click or a reload from doing what nobody meant.

const PATIENCE_MS = 10000; // A person may stop a page that is loading, and no event says so.
const dialog = document.getElementById("confirmation");
const sending = new Set();
let asking = null;

const writes = (button) => button.closest("[hx-post]") || button.form?.matches("[hx-post], [method=post]");

function ask(button) {
  asking = button;
  dialog.querySelector("h2").textContent = button.dataset.asks;
  dialog.querySelector("p").textContent = button.dataset.warns;
  dialog.querySelector(".danger").textContent = button.textContent;
  dialog.showModal();
}

function onClick(event) {
  const button = event.target.closest("button");
  if (!button) return;
  // A second click lands on whatever the first put under the pointer, such as the next row's Approve.
  if (event.detail > 1 && (writes(button) || dialog.contains(button))) {
    event.preventDefault();
    event.stopPropagation();
  } else if (button.dataset.asks) {
    event.preventDefault();
    ask(button);
  } else if (button.matches("#confirmation .danger")) {
    asking.form.requestSubmit(asking);
  }
}

document.addEventListener("click", onClick, { capture: true });

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || (event.submitter?.formMethod || form.method) !== "post") return;
  if (sending.has(form)) return event.preventDefault();
  sending.add(form);
  setTimeout(() => sending.delete(form), PATIENCE_MS);
});

window.addEventListener("pageshow", () => sending.clear());

// A page that shows a secret once answers a form. Reloading it must not make another secret.
const afterwards = document.querySelector("[data-reloads-as]")?.dataset.reloadsAs;
if (afterwards) history.replaceState(null, "", afterwards);
