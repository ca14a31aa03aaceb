// A link with `data-dialog` shows the `#panel` of the page that it leads to, over this one.

import { openModal } from "./back.js";
import { flow, on, onPlainClick, store, viewerId } from "./dom.js";
import { arrival } from "./history.js";
import { htmx, report, request, toast } from "./requests.js";

const MARGIN = 8;

const dialog = document.getElementById("dialog");
const body = document.getElementById("dialog-body");
// Where the keyboard carries on if the dialog deletes the post that it was opened from.
let neighbours = [];
let shownAddress;
const session = store("sessionStorage");

function neighboursOf(link) {
  const posts = [...document.querySelectorAll("main article.post")];
  const index = posts.indexOf(link.closest("article.post"));
  return index < 0 ? [] : [...posts.slice(index + 1), ...posts.slice(0, index).reverse()];
}

onPlainClick("a[data-dialog]", (link, event) => {
  // These lead a visitor to signing in.
  if (!viewerId && link.matches(".actions a")) return;
  event.preventDefault();
  open(link);
});

async function open(link) {
  try {
    const page = new DOMParser().parseFromString(await request(link.href), "text/html");
    show(page.getElementById("panel"), link);
  } catch (error) {
    dialog.close();
    report(link, error);
  }
}

function show(panel, link) {
  if (!dialog.open) neighbours = neighboursOf(link);
  shownAddress = link.href;
  const anchor = link.dataset.dialog === "menu" && link.getBoundingClientRect();
  for (const fallback of panel.querySelectorAll("noscript")) fallback.remove();
  body.replaceChildren(panel);
  htmx.process(panel);
  dialog.classList.toggle("anchored", Boolean(anchor));
  openModal(dialog);
  if (anchor) {
    const below = anchor.bottom + dialog.offsetHeight + MARGIN < innerHeight;
    const end = flow > 0 ? anchor.right : document.documentElement.getBoundingClientRect().right - anchor.left;
    dialog.style.setProperty("--x", `${Math.max(MARGIN, end - dialog.offsetWidth)}px`);
    dialog.style.setProperty("--y", `${below ? anchor.bottom : Math.max(MARGIN, anchor.top - dialog.offsetHeight)}px`);
  }
  panel.querySelector("[autofocus], .menu > :is(a, button)")?.focus();
}

dialog.addEventListener("close", () => dialog.open || body.replaceChildren());

// A reload brings back a dialog that held a draft, which would otherwise look lost.
addEventListener("pagehide", () => {
  const hasDraft = dialog.querySelector(".composer[data-draft] textarea")?.value || dialog.querySelector(".attachment, [data-changed]");
  if (hasDraft) session.set("dialog", shownAddress);
});
const leftOpen = session.get("dialog");
session.remove("dialog");
if (leftOpen && viewerId && arrival === "reload") open(Object.assign(document.createElement("a"), { href: leftOpen }));

// On the press, since a selection that is dragged out of the dialog also ends in a click there.
dialog.addEventListener("mousedown", ({ target, detail }) => {
  if (target === dialog && detail < 2) dialog.close();
});

on("click", "dialog [data-close]", (button, event) => {
  event.preventDefault();
  button.closest("dialog").close();
});

on("htmx:after:swap", "#dialog form", (form, { detail: { ctx } }) => {
  if (ctx.response.status >= 400) return;
  dialog.close();
  if (document.activeElement.closest(".shell")) return;
  const next = neighbours.find((post) => post.isConnected);
  next?.querySelector(".who").focus({ preventScroll: true });
});

on("keydown", ".menu", (menu, event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const choices = [...menu.querySelectorAll("a, button")];
  choices.at((choices.indexOf(event.target) + step) % choices.length).focus();
});

on("click", "[data-copy]", async (button) => {
  const address = new URL(button.dataset.copy, location).href;
  dialog.close();
  try {
    await navigator.clipboard.writeText(address);
    toast(button.dataset.done);
  } catch {
    toast(address); // Without https there is no clipboard, but this can be copied by hand.
  }
});
