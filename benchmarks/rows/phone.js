// Runs before the page's own scripts, and gathers what `phone.py` reports.

window.felt = { paint: 0, painted: "", shift: 0, slowestTap: 0 };

const observe = (type, take) =>
  new PerformanceObserver((list) => list.getEntries().forEach(take)).observe({ type, buffered: true, durationThreshold: 16 });

observe("largest-contentful-paint", ({ startTime, url }) => Object.assign(felt, { paint: startTime, painted: url }));
observe("layout-shift", ({ value, hadRecentInput }) => (felt.shift += hadRecentInput ? 0 : value));
observe("event", ({ interactionId, duration }) => {
  if (interactionId) felt.slowestTap = Math.max(felt.slowestTap, duration);
});
