// A plain script rather than a module, so that it runs before the page is first drawn.
{
  const root = document.documentElement;
  const remembered = document.cookie.match(/(?:^|; )theme=(light|dark)/);
  if (remembered) root.dataset.theme = remembered[1];

  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-switch-theme]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
  });
}
