// Small comforts for every page. Each page also works without them.

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  // The clipboard exists only over HTTPS and on localhost. Elsewhere the text is left selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.textContent);
  button.textContent = "Copied";
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target);
  const button = target.closest("[data-copy]");
  if (button) copy(button);
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A part that refreshes itself waits while nobody sees it, and while the reader is using it.
function isBusy(part) {
  const selection = getSelection();
  const selected = !selection.isCollapsed && part.contains(selection.anchorNode);
  return document.hidden || selected || part.querySelector(":focus-visible, :active");
}

for (const moment of ["htmx:beforeRequest", "htmx:beforeSwap"]) {
  document.addEventListener(moment, (event) => {
    const polling = event.target.getAttribute("hx-trigger")?.startsWith("every");
    if (polling && isBusy(event.target)) event.preventDefault();
  });
}
