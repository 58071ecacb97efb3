// What the page does for a page that embeds it.

/** @param {URLSearchParams} settings */
export function fitFrame(settings) {
  const root = document.documentElement;
  const theme = settings.get("theme");
  if (theme === "light" || theme === "dark") root.dataset.theme = theme;
  if (!settings.has("embed")) return;
  root.classList.add("embedded");
  // The height is all that the host ever learns.
  new ResizeObserver(() => {
    parent.postMessage({ whyreplaceHeight: Math.ceil(root.getBoundingClientRect().height) }, "*");
  }).observe(root);
}
