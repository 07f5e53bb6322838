// A heading's box ticks its whole column, and the form that acts on the ticks says how many.

const all = document.querySelector("[data-ticks]");

function showCount() {
  const boxes = [...document.getElementsByName(all.dataset.ticks)];
  const ticked = boxes.filter((box) => box.checked).length;
  all.checked = ticked > 0 && ticked === boxes.length;
  all.indeterminate = ticked > 0 && !all.checked;
  document.querySelector("[data-ticked]").textContent = `${ticked} ticked`;
}

if (all) {
  document.addEventListener("change", ({ target }) => {
    if (target === all) {
      for (const box of document.getElementsByName(all.dataset.ticks)) box.checked = all.checked;
    }
    showCount();
  });
  window.addEventListener("pageshow", showCount);
}
