// Small things that the browser keeps. Where storage is forbidden they last until the page closes.

export function remembered(storage, key, fallback) {
  let value = fallback;
  try {
    value = JSON.parse(window[storage].getItem(key)) ?? fallback;
  } catch {
    // The fallback stands.
  }
  return {
    get: () => value,
    set(changed) {
      value = changed;
      try {
        window[storage].setItem(key, JSON.stringify(changed));
      } catch {
        // It is still kept in `value`.
      }
    },
  };
}
