// Completes the @name or #tag before the caret.

import { request } from "./requests.js";

const PAUSE_MS = 120;
const HALF_TYPED = /(?:^|[^\p{L}\p{N}_@#/])([@#][\p{L}\p{M}\p{N}_]+)$/u;

export function watchCompletions(text) {
  const holder = document.createElement("div");
  const options = () => [...holder.querySelectorAll("[role=option]")];
  const selected = () => holder.querySelector("[aria-selected=true]");
  const typed = () => text.value.slice(0, text.selectionStart).match(HALF_TYPED)?.[1];
  let timer;

  function close() {
    clearTimeout(timer);
    holder.remove();
    text.removeAttribute("aria-controls");
    text.removeAttribute("aria-activedescendant");
  }

  function select(chosen) {
    for (const option of options()) option.setAttribute("aria-selected", option === chosen);
    text.setAttribute("aria-activedescendant", chosen.id);
  }

  async function suggest(word) {
    const html = await request(`/complete?q=${encodeURIComponent(word)}`).catch(() => "");
    if (word !== typed() || document.activeElement !== text) return;
    holder.innerHTML = html;
    if (!options().length) return close();
    text.after(holder);
    text.setAttribute("aria-controls", "completions");
    select(options()[0]);
  }

  function accept(option) {
    const [word, end] = [typed(), text.selectionStart];
    if (word) text.setRangeText(`${option.dataset.value} `, end - word.length, end, "end");
    text.dispatchEvent(new Event("input", { bubbles: true }));
  }

  text.setAttribute("aria-autocomplete", "list");
  text.addEventListener("blur", close);
  text.form.addEventListener("submit", close);

  text.addEventListener("input", () => {
    const word = typed();
    clearTimeout(timer);
    if (word) timer = setTimeout(suggest, PAUSE_MS, word);
    else close();
  });

  text.addEventListener("keydown", (event) => {
    if (!holder.isConnected || event.isComposing || event.ctrlKey || event.metaKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) select(options().at((options().indexOf(selected()) + step) % options().length));
    else if (event.key === "Enter" || event.key === "Tab") accept(selected());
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
