// An open conversation: what arrives, what is scrolled to, and what has been seen.

import "../main.js";
import { on, onPlainClick } from "../dom.js";
import { afterComposition } from "../ime.js";
import { onStream, refreshBadges } from "../news.js";
import { report, request } from "../requests.js";
import { isLive } from "../stream.js";
import { arrange, idOf, inView, isAtEnd, log, messages, put, reveal, scroller, steadily } from "./log.js";
import { watchComposer } from "./writing.js";

// Without a stream. Somebody is waiting for an answer, so this is more often than other pages ask.
const POLL_MS = 5000;
const SETTLED_MS = 150;
// So many messages above the window are brought up to date with those in it.
const NEAR = 10;

const chat = document.querySelector(".chat");
const [older, newer, jump, announcer] = ["earlier", "later", "jump", "announcer"].map((id) => document.getElementById(id));
const conversationId = Number(chat.dataset.conversation);

// The page has every message from its first up to this one. One's own may be there before those.
let through = Number(chat.dataset.through);
let readUpTo = Number(chat.dataset.readUpTo);
// The ids after which messages are to be fetched.
const due = new Set();
// Ids of messages that may have changed while no events came.
let stale = new Set();
let isFetching, isLoadingOlder, isOver, settling;

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const fetchNews = async (query) => parse(await request(`${chat.dataset.news}?${query}`)).getElementById("news");
const messagesIn = (news) => [...news.querySelectorAll("[data-at]")];

/** One request at a time, so that an older answer never undoes a newer one. */
async function fetchAfter(id) {
  due.add(id);
  if (isFetching || isOver) return;
  isFetching = true;
  while (due.size) {
    const [asked, shown] = [[...due], messages()];
    const after = Math.min(through, ...asked);
    due.clear();
    try {
      const last = apply(await fetchNews(`after=${after}`), after, shown);
      for (const other of asked) if (other >= last) due.add(other);
    } catch (error) {
      fail(error, asked);
      break;
    }
  }
  isFetching = false;
}

/** Returns the last id that the answer speaks for. */
function apply(news, after, shown) {
  const fresh = messagesIn(news);
  const ids = fresh.map(idOf);
  const last = "more" in news.dataset ? ids.at(-1) : Infinity;
  const follows = isAtEnd() && newer.hidden;
  let added;
  steadily(() => {
    for (const message of shown) {
      const id = idOf(message);
      if (id <= after || id > last) continue;
      stale.delete(id);
      if (!ids.includes(id)) document.getElementById(message.id)?.remove();
    }
    added = fresh.filter(put);
    if (last >= through) {
      through = Math.max(through, ...ids);
      showLink(newer, last !== Infinity);
    }
    showState(news);
  });
  if (follows && added.length) reveal(added[0]);
  else if (follows) scroller.scrollTop = 0;
  const incoming = added.findLast((message) => !message.matches(".own") && idOf(message) > readUpTo);
  if (incoming) {
    announcer.textContent = [...incoming.querySelectorAll(":scope > :is(.from, .unseen, .bubble)")].map((each) => each.innerText).join(": ") || incoming.textContent;
    jump.classList.add("unseen-below");
  }
  settle();
  return last;
}

/** The name, and what stands above the composer. */
function showState(news) {
  if (news.dataset.state === chat.dataset.state) return;
  chat.dataset.state = news.dataset.state;
  chat.toggleAttribute("data-closed", "closed" in news.dataset);
  for (const id of ["chat-title", "standing"]) document.getElementById(id).replaceWith(news.querySelector(`#${id}`));
  document.title = news.dataset.title + document.title.slice(document.title.lastIndexOf(" · "));
  stale = new Set(messages().map(idOf));
}

function fail({ status }, asked) {
  if (status !== 404) return asked.forEach((id) => due.add(id)); // The next poll makes up for it.
  // The reader was removed, or left in another tab. A draft stays.
  isOver = older.hidden = newer.hidden = jump.hidden = true;
  log.replaceChildren();
  document.getElementById("beginning").hidden = true;
  document.getElementById("standing").replaceChildren(Object.assign(document.createElement("p"), { textContent: chat.dataset.over }));
  chat.dataset.closed = "";
}

async function loadOlder() {
  if (isLoadingOlder || older.hidden) return;
  isLoadingOlder = true;
  try {
    const news = await fetchNews(`cursor=${messages().map(idOf)[0] ?? through}`);
    const hadFocus = document.activeElement === older;
    steadily(() => {
      messagesIn(news).forEach(put);
      showLink(older, "more" in news.dataset);
      document.getElementById("beginning").hidden = !older.hidden;
    });
    if (hadFocus) scroller.focus({ preventScroll: true });
  } catch (error) {
    report(older, error);
  }
  isLoadingOlder = false;
}

const load = (link) => (link === older ? loadOlder() : fetchAfter(through));
const nearing = new IntersectionObserver((links) => links.forEach((link) => link.isIntersecting && load(link.target)), {
  root: scroller,
  rootMargin: "600px",
});

/** Observing it anew reports a link that is still near after its page has come. */
function showLink(link, isShown) {
  link.hidden = !isShown;
  nearing.unobserve(link);
  nearing.observe(link);
}

function settle() {
  clearTimeout(settling);
  settling = setTimeout(() => {
    if (isOver) return;
    const [all, seen] = [messages(), inView()];
    jump.hidden = isAtEnd() && newer.hidden;
    if (jump.hidden) jump.classList.remove("unseen-below");
    const near = all.slice(Math.max(0, all.indexOf(seen[0]) - NEAR), all.indexOf(seen.at(-1)) + NEAR);
    const outdated = near.map(idOf).find((id) => stale.has(id));
    if (outdated) fetchAfter(outdated - 1);
    if (seen.length) markRead(Math.min(idOf(seen.at(-1)), through));
  }, SETTLED_MS);
}

async function markRead(id) {
  if (id <= readUpTo || document.hidden || !document.hasFocus() || document.querySelector("dialog[open]")) return;
  const before = readUpTo;
  readUpTo = id;
  try {
    await request(chat.dataset.read, { body: new URLSearchParams({ up_to_id: id }), keepalive: true });
  } catch {
    readUpTo = before;
    return;
  }
  refreshBadges();
  const worker = await navigator.serviceWorker?.getRegistration();
  for (const shown of (await worker?.getNotifications?.({ tag: `message:${conversationId}` })) ?? []) shown.close();
}

function catchUp() {
  stale = new Set(messages().map(idOf));
  if (newer.hidden) fetchAfter(through);
  settle();
}

function hear(name, data) {
  if (name === "reset" || (name === "conversation" && data.id === conversationId)) return catchUp();
  if (data?.conversation_id !== conversationId) return;
  if (name !== "message") return document.getElementById(`m${data.id}`) && fetchAfter(data.id - 1);
  if (newer.hidden) fetchAfter(through);
  else jump.classList.add("unseen-below");
}

function showSent(html) {
  if (!conversationId) return location.reload();
  if (!newer.hidden) return location.assign(jump.href);
  messagesIn(parse(html)).forEach(put);
  arrange();
  scroller.scrollTop = 0;
  fetchAfter(through);
}

arrange();
watchComposer(chat, showSent);
if (!conversationId) {
  // Nobody has written here yet. Once somebody has, this address leads to the conversation.
  onStream(async (name) => {
    if (name !== "message" && name !== "reset") return;
    const answer = await fetch(location.href, { method: "HEAD", redirect: "manual" }).catch(() => null);
    await afterComposition();
    if (answer?.type === "opaqueredirect" && !chat.querySelector(".htmx-request, .uploading")) location.reload();
  });
} else {
  const start = log.querySelector(".found") ?? log.querySelector(".first-unread");
  if (start) reveal(start);
  for (const link of [older, newer]) nearing.observe(link);
  onStream(hear);
  setInterval(() => {
    if (document.hidden) return;
    if (!isLive()) catchUp();
    else if (due.size) fetchAfter(through);
  }, POLL_MS);
  scroller.addEventListener("scroll", settle, { passive: true });
  new ResizeObserver(settle).observe(scroller);
  addEventListener("focus", settle);
  document.addEventListener("close", settle, { capture: true });
  on("htmx:after:request", "#dialog form", catchUp);
  onPlainClick("#earlier, #later", (link, event) => {
    event.preventDefault();
    load(link);
  });
  onPlainClick("#jump", (link, event) => {
    if (!newer.hidden) return;
    event.preventDefault();
    scroller.scrollTop = 0;
    scroller.focus({ preventScroll: true });
  });
}
