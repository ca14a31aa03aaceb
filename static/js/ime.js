// An input method, as for Japanese or Chinese, composes a word over several keys. Until the word is
// confirmed, those keys are its own, and a change to the field's value would cut the word short.

// Safari sends the key that ends a composition after `compositionend`, marked only by this code.
const INPUT_METHOD_KEY = 229;
// In Korean, one syllable's composition ends just before the next one's starts.
const BETWEEN_SYLLABLES_MS = 50;

const changes = new EventTarget();
let isComposing = false;

function setComposing(now) {
  isComposing = now;
  if (!now) changes.dispatchEvent(new Event("end"));
}

const listen = (type, listener) => addEventListener(type, listener, { capture: true });

// No other listener gets such a key, so none has to check for one.
listen("keydown", (event) => {
  if (!event.isComposing && event.keyCode !== INPUT_METHOD_KEY) return;
  event.stopImmediatePropagation();
  if (event.key === "Escape") event.preventDefault(); // Safari would close the dialog as well.
});

listen("compositionstart", () => setComposing(true));
listen("input", (event) => event.isTrusted && setComposing(Boolean(event.isComposing)));
// Android's keyboards compose every word, and send no `compositionend` for a tap on Send.
for (const type of ["compositionend", "focusout", "click"]) listen(type, () => setComposing(false));

/** Resolves once no word is being composed. Wait for it before changing a field unasked. */
export async function afterComposition() {
  while (isComposing) {
    await new Promise((end) => changes.addEventListener("end", end, { once: true }));
    await new Promise((end) => setTimeout(end, BETWEEN_SYLLABLES_MS));
  }
}
