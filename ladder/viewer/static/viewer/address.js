// What the page's address and the element's attributes say about which replay to show.

/** The step and the seat in an address that ends in `#step=12&seat=0`. */
export function linked() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const step = Number.parseInt(fragment.get("step"), 10);
  return {
    step: Number.isNaN(step) ? null : step,
    seat: /^[0-7]$/.test(fragment.get("seat")) ? Number(fragment.get("seat")) : null,
  };
}

/** Where one point of view's `src` or `analysis` is. */
export function urlOf(element, attribute, seat) {
  const url = new URL(element.getAttribute(attribute), location.href);
  if (seat !== null && url.protocol !== "data:") url.searchParams.set("seat", seat);
  return element.getAttribute(`${attribute}-${seat}`) ?? url;
}
