// Timelines and threads: opening a card, loading more, and Back to the same place.

import { cameBack } from "./changes.js";
import { on, onPlainClick, store, viewerId } from "./dom.js";

const PLACES_KEPT = 5;

const items = document.getElementById("items");
const pill = document.getElementById("newer");
const session = store("sessionStorage");
const here = () => `${viewerId}:${location.pathname}${location.search}`;

onPlainClick(".quoted, .post[data-tweet]:not(.lead)", (card, { target }) => {
  if (target.closest("a, button, form") || String(getSelection())) return;
  card.querySelector(".when")?.click();
});

onPlainClick("[data-back]", (link, event) => {
  if (history.length < 2 || !document.referrer.startsWith(`${location.origin}/`)) return;
  event.preventDefault();
  history.back();
});

// A later page can bring what is here already: another retweet of it, or a comment just posted.
document.addEventListener("htmx:before:swap", ({ detail: { tasks } }) => {
  for (const { type, fragment } of tasks) {
    if (type !== "main") continue;
    for (const item of [...fragment.children]) {
      if (item.matches(".post, .branch") && document.getElementById(item.id)) item.remove();
    }
  }
});

// The link that was pressed is gone, so the keyboard carries on from what took its place.
on("htmx:before:request", ".more:focus, .more-replies:focus", (link) => {
  const previous = link.previousElementSibling;
  const carryOn = () => previous?.nextElementSibling?.querySelector(".who")?.focus({ preventScroll: true });
  document.addEventListener("htmx:finally:request", carryOn, { once: true });
});

// A page that failed to load is asked for again when the connection returns.
addEventListener("online", () => {
  const link = items?.querySelector("a.more");
  if (link && link.getBoundingClientRect().top < innerHeight) link.click();
});

const places = () => session.get("places") ?? [];
// What a member was reading goes when they sign out.
if (places().some(({ address }) => !address.startsWith(`${viewerId}:`))) session.remove("places");

// A browser that has not kept the page in memory would come Back to the first twenty items.
if (items) {
  const place = cameBack && places().find(({ address }) => address === here());
  if (place) {
    items.innerHTML = place.html;
    if (pill) pill.dataset.since = place.since;
    scrollTo(0, place.top);
  }
  addEventListener("pagehide", () => {
    const now = { address: here(), html: items.innerHTML, top: scrollY, since: pill?.dataset.since };
    const others = places().filter(({ address }) => address !== now.address);
    // Long lists can fill the storage. If so, the second write fails and the first stands.
    session.set("places", [now]);
    session.set("places", [now, ...others].slice(0, PLACES_KEPT));
  });
}
