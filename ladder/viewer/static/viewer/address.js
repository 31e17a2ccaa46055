// What the page's address and the element's attributes say about which replay to show.

const ADDRESS_DELAY = 400; // browsers refuse a page that rewrites its address too often

/** The place that Back has returned to, or else that of an address like `#step=12&seat=0&better`. */
export function linked() {
  const fragment = new URLSearchParams((history.state?.replay ?? location.hash).slice(1));
  const step = Number.parseInt(fragment.get("step"), 10);
  return {
    step: Number.isNaN(step) ? null : step,
    seat: /^[0-7]$/.test(fragment.get("seat")) ? Number(fragment.get("seat")) : null,
    better: fragment.has("better"),
  };
}

/**
 * Keeps `placeNow()` in the browser's history. The address takes it only from a replay at rest,
 * or each step that plays would be listed as a visit.
 */
export function addressKeeper(placeNow, signal) {
  let timer = null;
  function write({ always = false } = {}) {
    clearTimeout(timer);
    timer = null;
    const { step, seat, better, playing } = placeNow();
    if (!always && !step && seat === null && linked().step === null) return location.href;
    const replay = `#step=${step}${seat === null ? "" : `&seat=${seat}`}${better ? "&better" : ""}`;
    history.replaceState({ ...history.state, replay }, "", always || !playing ? replay : null);
    return location.href;
  }
  const leaving = ({ target }) => timer !== null && target.closest("a, form") && write();
  document.addEventListener("click", leaving, { signal, capture: true });
  signal.addEventListener("abort", () => clearTimeout(timer));
  return {
    changed: () => (timer ??= setTimeout(write, ADDRESS_DELAY)),
    link: () => write({ always: true }),
  };
}

/** Where one point of view's `src` or `analysis` is. */
export function urlOf(element, attribute, seat) {
  const url = new URL(element.getAttribute(attribute), location.href);
  if (seat !== null && url.protocol !== "data:") url.searchParams.set("seat", seat);
  return element.getAttribute(`${attribute}-${seat}`) ?? url;
}
