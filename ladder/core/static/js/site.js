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

// The browser would put back what was typed, also for the next person who signs in and goes Back.
for (const form of document.querySelectorAll("form[method=post]")) form.autocomplete = "off";

// A button that has sent its form is disabled, until the page is left or has had long enough.
// It says so by `aria-disabled`, since a `disabled` button's own value would not be sent.
const PATIENCE_MS = 15_000;

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post" || event.defaultPrevented) return;
  const button = event.submitter ?? event.target;
  const question = button.dataset.confirm ?? event.target.dataset.confirm;
  if (button.ariaDisabled || (question && !confirm(question))) return event.preventDefault();
  button.ariaDisabled = "true";
  const enable = () => (button.ariaDisabled = null);
  setTimeout(enable, PATIENCE_MS);
  addEventListener("pagehide", enable, { once: true });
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
