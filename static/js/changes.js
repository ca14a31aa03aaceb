// Edits and deletions of the posts on the page. Only the piece that changed is touched, so that a
// video plays on, an open warning stays open, and a half-made choice in a poll is kept.

import { isolated } from "./direction.js";
import { htmx } from "./requests.js";
import { idOf, isOnScreen, posts, steadily } from "./screen.js";

// No edit changes these, and they hold what the reader did.
const KEPT = ".actions, .byline, .poll";
const CONTAINERS = "details, details > div, .quoted";
const TITLE_LENGTH = 60;

// What each blanked post held. If it is restored, it needs the pieces that depend on its page.
const blanked = new WeakMap();

const kindOf = (element) => `${element.tagName}.${element.classList[0] ?? ""}`;

function patch(old, fresh) {
  const pieces = [...fresh.children].filter((piece) => !piece.matches(".show-thread"));
  const mates = new Map([...old.children].map((piece) => [kindOf(piece), piece]));
  let previous;
  for (const piece of pieces) {
    let mate = mates.get(kindOf(piece));
    mates.delete(kindOf(piece));
    if (!mate) old.insertBefore((mate = piece), previous ? previous.nextSibling : old.firstChild);
    else if (mate.matches(CONTAINERS)) patch(mate, piece);
    else if (mate.matches("video")) mate.setAttribute("aria-label", piece.getAttribute("aria-label"));
    else if (!mate.matches(KEPT) && !mate.isEqualNode(piece)) mate.replaceWith((mate = piece));
    previous = mate;
  }
  // Whether a card has these two depends on its page.
  for (const piece of mates.values()) if (!piece.matches(".facts, .show-thread")) piece.remove();
}

/** If the change takes away what had the focus, the keyboard carries on from its post. */
function keepingFocus(post, change) {
  const hadFocus = post.contains(document.activeElement);
  change();
  if (!hadFocus || post.contains(document.activeElement)) return;
  post.tabIndex = -1;
  post.focus({ preventScroll: true });
}

/** A thread's tab is named after its tweet, and must not keep words that have left the page. */
function retitle(post) {
  if (!post.matches(".lead")) return;
  const letters = [...(post.querySelector(".fold > summary bdi, .text")?.textContent ?? "")];
  const gist = letters.length > TITLE_LENGTH ? `${letters.slice(0, TITLE_LENGTH - 1).join("")}…` : letters.join("");
  const name = gist ? `${isolated(post.querySelector(".handle").textContent)}: ${isolated(gist)}` : document.querySelector(".bar h1").textContent;
  document.title = name + document.title.slice(document.title.lastIndexOf(" · "));
}

function update(post, fresh) {
  if (post.dataset.post) {
    // An excerpt cannot be unfolded, so a warning stands for the text. A link can hold no others.
    const text = fresh.querySelector(".fold > summary > span, .text");
    post.lang = text.closest("[lang]")?.lang ?? document.documentElement.lang;
    post.replaceChildren(...(post.closest("a") ? [text.textContent] : text.childNodes));
  } else {
    if (post.querySelector(":scope > .gone")) post.replaceChildren(...(blanked.get(post) ?? fresh.cloneNode(true).children));
    patch(post.querySelector(".post-body"), fresh.querySelector(".post-body"));
    retitle(post);
  }
  post.style.minHeight = "";
  post.dataset.version = fresh.dataset.version ?? "";
  htmx.process(post);
}

function blank(post) {
  if (post.querySelector(":scope > .gone")) return;
  // A new comment that is still held back was never shown.
  if (post.parentElement.hidden) return post.parentElement.remove();
  // It keeps its room while in view, so that nothing around it moves.
  if (isOnScreen(post)) post.style.minHeight = `${post.offsetHeight}px`;
  const textContent = document.getElementById("toast").dataset.gone;
  blanked.set(post, [...post.children]);
  post.replaceChildren(Object.assign(document.createElement("span"), { className: "gone", textContent }));
  retitle(post);
}

export function remove(gone) {
  steadily(() => gone.forEach((post) => post.isConnected && keepingFocus(post, () => blank(post))));
  document.dispatchEvent(new Event("post:removed"));
}

/** `changed` holds the cards that differ from the page's, and a mark for each that is gone. */
export function apply(changed) {
  const fresh = new Map([...changed.children].map((card) => [idOf(card), card]));
  remove(posts().filter((post) => fresh.get(idOf(post))?.matches(":not(article)")));
  steadily(() => {
    for (const post of posts()) {
      const card = fresh.get(idOf(post));
      if (card?.matches("article")) keepingFocus(post, () => update(post, card.cloneNode(true)));
    }
  });
}
