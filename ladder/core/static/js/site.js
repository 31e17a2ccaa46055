// Small comforts for every page. Each page also works without them.

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  // The newer navigator.clipboard is missing over plain HTTP, as on a classroom's network.
  if (document.execCommand("copy")) button.textContent = "Copied";
}

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target);
  const button = target.closest("[data-copy]");
  if (button) copy(button);
  if (target.closest("[data-switch-theme]")) switchTheme();
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));

// The server acts once on a form that is sent twice. Dropping the second click saves the upload.
const DOUBLE_CLICK_MS = 1000;
const sentAt = new WeakMap();

document.addEventListener("submit", (event) => {
  const button = event.submitter ?? event.target;
  const question = button.dataset.confirm ?? event.target.dataset.confirm;
  const again = performance.now() - sentAt.get(button) < DOUBLE_CLICK_MS;
  if (again || (question && !confirm(question))) event.preventDefault();
  else sentAt.set(button, performance.now());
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
