// A wide bracket or table stays where the reader scrolled it when it is refreshed.

let positions = [];

document.addEventListener("htmx:beforeSwap", () => {
  const parts = document.querySelectorAll("[data-keep-scroll]");
  positions = [...parts].map(({ id, scrollLeft }) => [id, scrollLeft]);
});

document.addEventListener("htmx:afterSwap", () => {
  for (const [id, left] of positions) document.getElementById(id)?.scrollTo({ left });
});
