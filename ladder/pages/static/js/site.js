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
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A part that refreshes itself waits while nobody sees it, or while the keyboard is inside it.
document.addEventListener("htmx:beforeRequest", (event) => {
  const polling = event.target.getAttribute("hx-trigger")?.startsWith("every");
  if (polling && (document.hidden || event.target.querySelector(":focus-visible"))) {
    event.preventDefault();
  }
});
