// What every page does: menus, messages, and saying so when a request fails.

import "./double_submit_guard.js";

const MESSAGE_MS = 6000;
const messages = document.getElementById("messages");

export function showError(text) {
  const notice = document.getElementById("error-message").content.firstElementChild.cloneNode(true);
  notice.querySelector("span").textContent = text;
  messages.replaceChildren(notice);
}

function expireMessages() {
  for (const notice of messages.querySelectorAll(".success, .info")) {
    setTimeout(() => notice.remove(), MESSAGE_MS);
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target);
  target.closest("[data-dismiss]")?.parentElement.remove();
  document.getElementById(target.closest("[data-opens]")?.dataset.opens)?.showModal();
  const copied = document.getElementById(target.closest("[data-copies]")?.dataset.copies);
  copied?.select();
  if (copied) navigator.clipboard?.writeText(copied.value).then(() => (target.textContent = "Copied"));
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  document.activeElement.closest(".menu[open]")?.querySelector("summary").focus();
  closeMenus(null);
});

// An ended session answers with the sign-in page, which belongs in no pane.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const answered = new URL(event.detail.xhr.responseURL).pathname;
  if (!answered.startsWith("/accounts/") || location.pathname.startsWith("/accounts/")) return;
  event.preventDefault();
  location.reload();
});

document.addEventListener("htmx:sendError", () => {
  showError("The server could not be reached. What you typed is still here; try again.");
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const answer = new DOMParser().parseFromString(xhr.responseText, "text/html");
  const reason = answer.querySelector("[data-reason]")?.textContent;
  showError(reason ?? `The server answered with error ${xhr.status}. Try again.`);
});

new MutationObserver(expireMessages).observe(messages, { childList: true });
expireMessages();
