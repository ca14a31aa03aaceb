// What a conversation adds to the composer: Enter sends, and typing goes on while a message is sent.

import { on } from "../dom.js";
import { uploadsOf } from "../attachments.js";
import { afterComposition } from "../ime.js";

const isTouch = matchMedia("(pointer: coarse)");

/** `sent(html)` is called with each message that the site has taken. */
export function watchComposer(chat, sent) {
  const form = chat.querySelector(".composer");
  const { text } = form.elements;
  // What is on its way, and how long the text was at each Enter since. Both count from its start.
  let sending = null;
  let ends = [];
  let whole = "";

  function send() {
    if (sending === null) {
      if (text.value.trim() || form.querySelector(".attachment")) form.requestSubmit();
    } else if (text.value.startsWith(sending) && text.value.slice(ends.at(-1) ?? sending.length).trim()) {
      ends.push(text.value.length);
      text.value += "\n";
    }
  }

  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    // On a touch screen's keyboard, Enter is the only way to a new line.
    if (!(event.ctrlKey || event.metaKey) && (event.shiftKey || event.altKey || isTouch.matches)) return;
    event.preventDefault();
    event.stopPropagation();
    send();
  });

  const button = form.querySelector(".send");
  // A phone would put its keyboard away if the button took the focus.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", (event) => {
    event.preventDefault();
    send();
  });

  // These listen on the document, and so come after those of composer.js and drafts.js.
  on("htmx:config:request", ".chat .composer", (_, { detail: { ctx } }) => {
    if (uploadsOf(form).length) return;
    ctx.sent = text.value.slice(0, ends.shift());
    ctx.request.body.set("text", ctx.sent);
    ctx.fetch = fetchBetweenWords;
  });
  on("htmx:before:request", ".chat .composer", (_, { detail: { ctx } }) => {
    sending = ctx.sent;
    text.readOnly = false;
    // What is typed next must not join the last word, should this one be refused and stay.
    if (text.value === sending && sending) text.value += " ";
  });
  // This one comes before drafts.js empties the form.
  chat.addEventListener("htmx:after:request", () => (whole = text.value), { capture: true });
  on("htmx:after:request", ".chat .composer", (_, { detail: { ctx } }) => {
    if (ctx.response.status >= 400) return;
    text.value = whole.startsWith(sending) ? whole.slice(sending.length).replace(/^\s/, "") : whole;
    ends = whole.startsWith(sending) ? ends.map((end) => end - (whole.length - text.value.length)) : [];
    form.dispatchEvent(new Event("input"));
    if (ctx.text) sent(ctx.text);
  });
  on("htmx:finally:request", ".chat .composer", (_, { detail: { ctx } }) => {
    if (!(ctx.response?.status < 400)) {
      ends = [];
      if (text.value === `${sending} `) text.value = sending;
    }
    sending = null;
    if (ends.length) setTimeout(() => afterComposition().then(() => form.requestSubmit()));
  });

  if (!isTouch.matches && !chat.querySelector(".found")) text.focus({ preventScroll: true });
  followKeyboard();
}

/** The answer takes what was sent out of the field, so it waits for a word that is being composed. */
async function fetchBetweenWords(...request) {
  const response = await fetch(...request);
  const body = await response.text();
  await afterComposition();
  return Object.assign(response, { text: async () => body });
}

/** Safari lays its keyboard over the page, where other browsers make the page shorter. */
function followKeyboard() {
  const { style } = document.querySelector("main");
  function fit() {
    if (visualViewport.scale > 1.01) return; // Zoomed in, the page must stay put to be panned.
    style.setProperty("--visible", `${visualViewport.height}px`);
    style.setProperty("--panned", `${visualViewport.offsetTop}px`);
  }
  for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, fit);
}
