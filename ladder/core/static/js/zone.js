// Tells the server the reader's time zone. A page that showed times before it knew is drawn again.
{
  // Intl loads all of a locale's data first, which holds up the page.
  const timeZone =
    globalThis.Temporal?.Now.timeZoneId() ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const isKnown = () => document.cookie.split("; ").includes(`zone=${timeZone}`);
  const drawnIn = document.currentScript.dataset.zone;

  if (!isKnown()) {
    document.cookie = `zone=${timeZone}; path=/; max-age=31536000; samesite=lax`;
    document.addEventListener("DOMContentLoaded", () => {
      const hasTimes = document.querySelector("time:not([title]), [type=datetime-local], .zone");
      if (hasTimes && isKnown() && drawnIn !== timeZone) location.reload();
    });
  }
}
