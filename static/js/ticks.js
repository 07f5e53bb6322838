// A heading's box ticks its whole column, and the form that acts on the ticks says how many.

const all = document.querySelector("[data-ticks]");
const wholeList = document.querySelector("[name=whole_list]");
const boxes = () => [...document.getElementsByName(all.dataset.ticks)];

function showCount() {
  const unticked = boxes().filter((box) => !box.checked).length;
  const ticked = boxes().length - unticked;
  all.checked = ticked > 0 && !unticked;
  all.indeterminate = ticked > 0 && !all.checked;
  if (wholeList && !ticked) wholeList.checked = false;
  const count = wholeList?.checked ? wholeList.value - unticked : ticked;
  const but = wholeList?.checked && unticked ? `: all but ${unticked}` : "";
  document.querySelector("[data-ticked]").textContent = `${count} ticked${but}`;
}

if (all) {
  document.addEventListener("change", ({ target }) => {
    if (target === all || (target === wholeList && target.checked)) {
      for (const box of boxes()) box.checked = target.checked;
    }
    showCount();
  });
  window.addEventListener("pageshow", showCount);
}
