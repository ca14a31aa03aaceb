// The composer: a live counter, a draft that survives a reload, and Ctrl+Enter.

import { uploadsOf, watchImages } from "./attachments.js";
import { watchCompletions } from "./completion.js";
import { each, on, store, viewerId } from "./dom.js";
import { loadCounter } from "./length.js";

const drafts = store("localStorage");
const newNonce = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

each(".composer", (form) => {
  const { text, nonce, comment_policy: policy } = form.elements;
  const images = form.querySelector(".attachments");
  const notice = form.querySelector("[role=alert]");
  const key = `draft:${viewerId}:${form.dataset.draft}`;

  function changed() {
    const attached = [...form.querySelectorAll(".attachment:not(.uploading)")];
    // Only an attribute survives in HTML.
    for (const alt of form.querySelectorAll(".attachment [type=text]")) alt.defaultValue = alt.value;
    if (text.value || attached.length) {
      // With its nonce, a draft that was sent but never answered cannot be posted twice.
      const html = attached.map((image) => image.outerHTML).join("");
      drafts.set(key, { text: text.value, nonce: nonce.value, images: html, policy: policy?.value });
    } else {
      drafts.remove(key);
    }
    count(form);
  }

  // Back can bring a page from the cache, with a nonce that has been spent.
  if (!text.defaultValue) nonce.value = newNonce();
  const saved = drafts.get(key);
  if (saved && !text.defaultValue) {
    text.value = saved.text;
    nonce.value = saved.nonce;
    if (saved.policy) policy.value = saved.policy;
    if (images) images.innerHTML = saved.images;
  }
  if (text.value) count(form);
  if (images) watchImages(form);
  watchCompletions(text);

  form.addEventListener("input", changed);

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.ctrlKey || event.metaKey) form.requestSubmit();
    // Enter in an image's description would send the tweet.
    if (event.ctrlKey || event.metaKey || event.target.type === "text") event.preventDefault();
  });

  form.addEventListener("htmx:config:request", (event) => {
    const uploads = uploadsOf(form);
    if (!uploads.length) return;
    event.preventDefault();
    Promise.all(uploads).then((accepted) => accepted.every(Boolean) && form.requestSubmit());
  });

  form.addEventListener("htmx:before:request", () => {
    notice.replaceChildren();
    text.readOnly = true;
  });

  form.addEventListener("htmx:finally:request", () => (text.readOnly = false));

  form.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
    if (ctx.response.status >= 400) return;
    text.value = "";
    if (policy) policy.selectedIndex = 0;
    images?.replaceChildren();
    nonce.value = newNonce();
    changed();
  });
});

async function count(form) {
  // Without a count the site still checks the length, and the next key tries again.
  const measure = await loadCounter().catch(() => null);
  if (!measure) return;
  const limit = Number(form.dataset.limit);
  const length = measure(form.elements.text.value);
  const counter = form.querySelector(".counter");
  counter.textContent = limit - length;
  counter.classList.toggle("over", length > limit);
  counter.style.setProperty("--used", length / limit);
}

// The next person at this computer should not find them.
on("submit", "[action='/accounts/logout/']", () => drafts.clear());
