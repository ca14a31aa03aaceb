// Back shows a page as it was left. What the member has done since is done to it again.

import { on, store, viewerId } from "./dom.js";

const CHANGES_KEPT = 200;

const session = store("sessionStorage");
const changes = () => (session.get("changes") ?? []).filter(({ by }) => by === viewerId);

export const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

// Whatever happened before this is in the page already, or has been undone elsewhere.
if (!cameBack) history.replaceState({ ...history.state, drawnAt: Date.now() }, "");
const drawnAt = history.state?.drawnAt ?? 0;

/** Calls `handler()` when Back or Forward brings this page up, from memory or from the cache. */
export function onReturn(handler) {
  addEventListener("pageshow", ({ persisted }) => (persisted || cameBack) && handler());
}

/** Returns `note(key, value)`, for which earlier pages will call `apply(key, value)` on return. */
export function replayed(kind, apply) {
  onReturn(() => {
    for (const change of changes()) {
      if (change.kind === kind && change.at > drawnAt) apply(change.key, change.value);
    }
  });
  return (key, value) => {
    const others = changes().filter((change) => change.kind !== kind || change.key !== key);
    const change = { kind, key, value, by: viewerId, at: Date.now() };
    session.set("changes", [...others, change].slice(-CHANGES_KEPT));
  };
}

const all = (selector) => document.querySelectorAll(selector);

const noteDeletion = replayed("deletion", (id) => {
  for (const card of all(`[data-tweet="${id}"], article#p${id}`)) card.remove();
});

on("htmx:after:request", "form[hx-post$='/delete']", (form, { detail: { ctx } }) => {
  if (ctx.response.status < 400) noteDeletion(form.getAttribute("action").split("/")[2]);
});

const noteComments = replayed("comments", (id, text) => {
  for (const count of all(`[data-tweet="${id}"] .comments b`)) count.textContent = text;
});

const lead = document.querySelector(".lead");
if (lead) {
  const count = lead.querySelector(".comments b");
  const note = () => noteComments(lead.dataset.tweet, count.textContent);
  new MutationObserver(note).observe(count, { childList: true });
}

const noteFollow = replayed("follow", (id, { value, className, innerHTML }) => {
  for (const button of all(`.follow[id$="-${id}"]`)) Object.assign(button, { value, className, innerHTML });
});

document.addEventListener("htmx:before:swap", ({ detail: { tasks } }) => {
  const button = tasks.find(({ type }) => type === "main")?.fragment.firstElementChild;
  if (!button?.matches(".follow")) return;
  const { id, value, className, innerHTML } = button;
  noteFollow(id.split("-").at(-1), { value, className, innerHTML });
});

// Only the site can tell what a block or a mute takes off a list, so other pages are drawn afresh.
const noteShunning = replayed("shunning", (page) => page === drawnAt || location.reload());

on("submit", "form[action^='/people/']:is([action$='/block'], [action$='/mute'])", () => noteShunning(drawnAt));
