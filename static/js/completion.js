// Completes the @name or #tag before the caret.

import { urls } from "./dom.js";
import { request } from "./requests.js";

const PAUSE_MS = 120;
// Input methods give the full-width signs. In Japanese or Chinese, no space precedes a mention.
const HALF_TYPED = /(?<![@＠#＃/_\p{N}])(?:(?<!\p{Script=Latin})[@＠]|(?<!\p{L})[#＃])[\p{L}\p{M}\p{N}_]+$/u;

let isPressed = false;
for (const type of ["mousedown", "mouseup", "keydown"]) {
  addEventListener(type, () => (isPressed = type === "mousedown"), { capture: true });
}

export function watchCompletions(text) {
  const holder = document.createElement("div");
  const options = () => [...holder.querySelectorAll("[role=option]")];
  const selected = () => holder.querySelector("[aria-selected=true]");
  const typed = () => text.value.slice(0, text.selectionStart).match(HALF_TYPED)?.[0];
  let timer;

  function close() {
    clearTimeout(timer);
    holder.remove();
    text.removeAttribute("aria-controls");
    text.removeAttribute("aria-activedescendant");
  }

  function select(chosen) {
    for (const option of options()) option.setAttribute("aria-selected", option === chosen);
    if (chosen) text.setAttribute("aria-activedescendant", chosen.id);
    else text.removeAttribute("aria-activedescendant");
  }

  async function suggest(word) {
    const plain = word.normalize("NFKC");
    const html = await request(`${urls.complete}?q=${encodeURIComponent(plain)}`).catch(() => "");
    if (word !== typed() || document.activeElement !== text) return;
    holder.innerHTML = html;
    if (!options().length) return close();
    text.after(holder);
    text.setAttribute("aria-controls", "completions");
    // Enter and Tab must not change a word that is good as it stands: any tag, or a whole name.
    const isWhole = plain[0] === "#" || options()[0].dataset.value.toLowerCase() === word.toLowerCase();
    select(isWhole ? null : options()[0]);
  }

  function accept(option) {
    const [word, end] = [typed(), text.selectionStart];
    if (word) text.setRangeText(`${option.dataset.value} `, end - word.length, end, "end");
    text.dispatchEvent(new Event("input", { bubbles: true }));
  }

  text.setAttribute("aria-autocomplete", "list");
  // In a dialog the list pushes the buttons down. Closing it during a press would move the button
  // from under the pointer, and the click would be lost.
  text.addEventListener("blur", () => (isPressed ? addEventListener("mouseup", close, { once: true }) : close()));
  text.form.addEventListener("submit", close);

  text.addEventListener("input", () => {
    const word = typed();
    clearTimeout(timer);
    select(null); // The choices are those for an earlier word, until the new ones come.
    if (word) timer = setTimeout(suggest, PAUSE_MS, word);
    else close();
  });

  text.addEventListener("keydown", (event) => {
    if (!holder.isConnected || event.ctrlKey || event.metaKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const from = selected() ? options().indexOf(selected()) : step > 0 ? -1 : 0;
    if (step) select(options().at((from + step) % options().length));
    else if (selected() && (event.key === "Enter" || event.key === "Tab")) accept(selected());
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });

  holder.addEventListener("mousedown", (event) => {
    event.preventDefault(); // Keeps the caret in the text.
    const option = event.target.closest("[role=option]");
    if (option) accept(option);
  });
}
