// Like, retweet and bookmark show at once, and are taken back if the site refuses.

import { replayed } from "./changes.js";
import { on, viewerId } from "./dom.js";
import { report, request } from "./requests.js";

// For each address with requests under way: the last of them, and the state that the site has.
const pending = new Map();

function show(address, pressed) {
  // A pinned tweet can be on its page twice.
  for (const button of document.querySelectorAll(`[formaction="${address}"]`)) {
    if (button.getAttribute("aria-pressed") === String(pressed)) continue;
    button.setAttribute("aria-pressed", pressed);
    button.value = pressed ? "off" : "on";
    button.classList.add("pressed");
    const count = button.querySelector("b");
    // One more or less does not show in "1.2K".
    if (count && /^\d*$/.test(count.textContent)) {
      count.textContent = Number(count.textContent) + (pressed ? 1 : -1) || "";
    }
  }
}

const note = replayed("toggle", show);

on("click", ".actions [aria-pressed]", (button, event) => {
  if (!viewerId) return;
  event.preventDefault();
  const address = button.getAttribute("formaction");
  const body = new URLSearchParams({ to: button.value });
  const wanted = button.value === "on";
  const state = pending.get(address) ?? { last: Promise.resolve(), saved: !wanted };
  pending.set(address, state);
  show(address, wanted);
  note(address, wanted);
  // One after another, so that quick presses reach the site in their order.
  const sent = state.last.then(async () => {
    try {
      await request(address, { body, keepalive: true }); // Outlives a quick Back.
      state.saved = wanted;
    } catch (error) {
      report(button, error);
    }
    if (state.last !== sent) return;
    pending.delete(address);
    show(address, state.saved);
    note(address, state.saved);
  });
  state.last = sent;
});
