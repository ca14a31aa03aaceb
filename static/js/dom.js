export const viewerId = Number(document.body.dataset.viewer);

/** 1 where the page reads from left to right, and -1 where it is mirrored. */
export const flow = document.dir === "rtl" ? -1 : 1;

/** Paths by their routes' names: see SCRIPT_ROUTES in apps/web/jinja.py. */
export const urls = JSON.parse(document.body.dataset.urls);

/** Calls `handler(element, event)` for events at or inside anything that matches, now or later. */
export function on(type, selector, handler) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handler(element, event);
  });
}

/** Like `on("click")`, but leaves alone a click that asks for a new tab or window. */
export function onPlainClick(selector, handler) {
  on("click", selector, (element, event) => {
    if (!(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) handler(element, event);
  });
}

/** Calls `handler(element)` for everything that matches, now and as htmx adds more. */
export function each(selector, handler) {
  const seen = new WeakSet();
  function scan() {
    for (const element of document.querySelectorAll(selector)) {
      if (seen.has(element)) continue;
      seen.add(element);
      handler(element);
    }
  }
  scan();
  document.addEventListener("htmx:after:process", scan);
}

/** JSON in web storage. A browser may refuse or run out of it, and pages carry on without. */
export function store(area) {
  function attempt(action) {
    try {
      return action(window[area]);
    } catch {
      return null;
    }
  }
  return {
    get: (key) => attempt((storage) => JSON.parse(storage.getItem(key))),
    set: (key, value) => attempt((storage) => storage.setItem(key, JSON.stringify(value))),
    remove: (key) => attempt((storage) => storage.removeItem(key)),
    keys: () => attempt((storage) => Object.keys(storage)) ?? [],
    clear: () => attempt((storage) => storage.clear()),
  };
}
