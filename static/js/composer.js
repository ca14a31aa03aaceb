// The composer: a live counter, Ctrl+Enter, and another try when the site is busy.

import { uploadsOf, watchImages } from "./attachments.js";
import { watchCompletions } from "./completion.js";
import { followDirection } from "./direction.js";
import { each } from "./dom.js";
import { keepDraft } from "./drafts.js";
import { afterComposition } from "./ime.js";
import { loadCounter } from "./length.js";
import { report, retryDelay, sayRetrying } from "./requests.js";
import { keepUnsaved } from "./unsaved.js";

// By the field that each one looks after.
const EXTRAS = { thread: () => import("./thread.js"), publish_at: () => import("./schedule.js") };

each(".composer", (form) => {
  const { text } = form.elements;
  const isFixed = text.readOnly;
  let tries = 0;
  let retry;

  const shown = () => (text.value || form.querySelector(".counter[style]")) && reflectText(form);
  if (form.querySelector(".unsaved")) keepUnsaved(form);
  if (form.dataset.draft) keepDraft(form, shown);
  else shown();
  if (form.elements.edited_at) startEditing(form);
  for (const name in EXTRAS) if (form.elements[name]) loadWhenUsed(form, name);
  if (form.querySelector(".attachments")) watchImages(form);
  // Asking for completions would put a private text's words into addresses, which proxies log.
  if (!("private" in form.dataset)) watchCompletions(text);
  watchWarning(form);
  form.addEventListener("input", () => {
    // What is being changed must not go off half written.
    if (tries) form.querySelector("[role=alert]").replaceChildren();
    clearTimeout(retry);
    tries = 0;
    reflectText(form);
  });

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    if (event.ctrlKey || event.metaKey) form.requestSubmit();
    // Enter in an image's description would send the tweet.
    if (event.ctrlKey || event.metaKey || event.target.type === "text") event.preventDefault();
  });

  form.addEventListener("htmx:config:request", (event) => {
    const uploads = uploadsOf(form);
    if (!uploads.length) return;
    event.preventDefault();
    sendAfter(form, uploads);
  });
  form.addEventListener("htmx:before:request", () => {
    clearTimeout(retry);
    form.querySelector("[role=alert]").replaceChildren();
    text.readOnly = true;
  });
  form.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
    text.readOnly = isFixed;
    const delay = ctx.response && retryDelay(ctx.response, tries);
    tries = delay ? tries + 1 : 0;
    if (!delay) return;
    sayRetrying(form);
    retry = setTimeout(() => form.isConnected && form.requestSubmit(), delay);
  });
});

/** A video can take minutes, and whoever goes on writing meanwhile has taken the request back. */
async function sendAfter(form, uploads) {
  const whole = form.closest(".composing") ?? form;
  const alert = form.querySelector("[role=alert]");
  const message = whole.querySelector(".video:not(.ready)")?.dataset.willSend;
  const ends = [Promise.all(uploads).then((accepted) => accepted.every(Boolean))];
  if (message) {
    report(form, { message });
    ends.push(new Promise((end) => whole.addEventListener("input", (event) => event.isTrusted && end(false))));
  }
  const maySend = await Promise.race(ends);
  if (alert.textContent === message) alert.replaceChildren();
  await afterComposition();
  if (maySend) form.requestSubmit();
}

function startEditing(form) {
  const { text, edited_at: seen } = form.elements;
  text.setSelectionRange(text.value.length, text.value.length);
  reflectText(form);
  // The member has been told of an edit made elsewhere, and saving again replaces it.
  form.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
    seen.value = ctx.response.headers.get("Edited-At") ?? seen.value;
  });
}

/** Closing the warning's field empties it, so that no post gets one that its author cannot see. */
function watchWarning(form) {
  const button = form.querySelector("[data-warn]");
  if (!button) return;
  const field = form.querySelector(".warning-field");
  const { warning } = form.elements;
  const showState = () => button.setAttribute("aria-expanded", field.open);

  showState();
  field.addEventListener("toggle", showState);
  button.addEventListener("click", () => {
    field.open = !field.open;
    if (field.open) return warning.focus();
    warning.value = "";
    warning.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

/** Starts a script once its button is pressed or a draft needs it. `start` gives the button's action. */
function loadWhenUsed(form, name) {
  let started;
  function start() {
    started ??= EXTRAS[name]()
      .then((module) => module.start(form))
      .catch(() => {
        started = null;
        report(form, { message: document.getElementById("toast").dataset.offline });
      });
    return started;
  }
  form.querySelector(`[data-opens=${name}]`)?.addEventListener("click", async () => (await start())?.());
  if (form.elements[name].value || form.querySelector(name === "thread" ? ".continuation" : ".schedule select")) start();
}

/** Sets the field's direction and the counter. */
async function reflectText(form) {
  followDirection(form.elements.text);
  // Without a count the site still checks the length, and the next key tries again.
  const measure = await loadCounter().catch(() => null);
  if (!measure) return;
  const limit = Number(form.dataset.limit);
  const length = measure(form.elements.text.value);
  const counter = form.querySelector(".counter");
  counter.textContent = (limit - length).toLocaleString(document.documentElement.lang, { useGrouping: false });
  counter.classList.toggle("over", length > limit);
  counter.classList.toggle("near", length > limit * 0.9);
  counter.style.setProperty("--used", length / limit);
}
