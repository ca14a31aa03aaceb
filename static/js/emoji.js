// The emoji picker. It opens below a composer's buttons, and writes into the field last used.

import { store, urls, viewerId } from "./dom.js";
import { report, request } from "./requests.js";

const MOST_RECENT = 24;
const MOST_FOUND = 200;
// The data has each emoji in this tone, which the chosen one replaces.
const LIGHTEST_TONE = "\u{1f3fb}";

// Signing out clears it, along with the drafts.
const kept = store("localStorage");
const KEY = `emoji:${viewerId}`;
const preferences = () => ({ recent: [], tone: "", ...kept.get(KEY) });

const fold = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
const wordsOf = (text) => fold(text).split(/[\s_:,“”]+/).filter(Boolean);

let loading;
let current; // The open picker's `button`, and its `close`.

export async function toggle(button, lastField) {
  let loaded;
  try {
    loaded = await (loading ??= load());
  } catch (error) {
    loading = undefined;
    return report(button, error);
  }
  const wasOpen = current?.button === button;
  current?.close();
  if (!wasOpen) open(button, loaded, lastField);
}

async function load() {
  const blank = document.createRange().createContextualFragment(await request(urls.emoji)).firstElementChild;
  const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href: blank.dataset.styles });
  const styled = new Promise((resolve) => (styles.onload = styles.onerror = resolve));
  document.head.append(styles);
  const categories = JSON.parse(await request(blank.dataset.source)).map((category) =>
    category.map(([emoji, name, keywords, toned]) => ({ emoji, name, toned, words: wordsOf(`${name} ${keywords}`) })),
  );
  await styled;
  return { blank, categories };
}

/** Those that have a word starting with each one typed. A match in a short name comes first. */
function find(all, typed) {
  const wanted = wordsOf(typed);
  const matches = ({ words }) => wanted.every((start) => words.some((word) => word.startsWith(start)));
  function rank({ name, words }) {
    const named = wordsOf(name);
    if (wanted.every((word) => named.includes(word))) return named.length;
    if (wanted.every((start) => named.some((word) => word.startsWith(start)))) return named.length + 1.5;
    return wanted.every((word) => words.includes(word)) ? 4 : 10;
  }
  const ranked = all.filter(matches).map((each) => [rank(each), each]);
  return ranked.sort(([a], [b]) => a - b).map(([, each]) => each);
}

/** One Tab stop for all the buttons in `group`, between which the arrow keys move. */
function useArrowKeys(group) {
  group.addEventListener("focusin", ({ target }) => setTabStop(group, target));
  group.addEventListener("keydown", (event) => {
    const buttons = [...group.children].filter((button) => !button.hidden);
    const index = buttons.indexOf(event.target);
    if (index < 0) return;
    const row = buttons.filter((button) => button.offsetTop === buttons[0].offsetTop).length;
    const next = getComputedStyle(group).direction === "rtl" ? -1 : 1;
    const steps = { ArrowRight: next, ArrowLeft: -next, ArrowDown: row, ArrowUp: -row, Home: -index, End: buttons.length - 1 - index };
    if (!(event.key in steps)) return;
    event.preventDefault();
    buttons[index + steps[event.key]]?.focus();
  });
}

function setTabStop(group, stop) {
  for (const button of group.children) button.tabIndex = button === stop ? 0 : -1;
}

function insert(field, text) {
  field.focus();
  if (field.readOnly) return; // The post is being sent.
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function open(button, { blank, categories }, lastField) {
  const { form } = button;
  const picker = blank.cloneNode(true);
  const [search, tone, tabs, status, grid] = ["input", "select", ".emoji-categories", "[role=status]", ".emoji-grid"].map((selector) => picker.querySelector(selector));
  const all = categories.flat();
  const recent = preferences().recent.flatMap((emoji) => all.find((each) => each.emoji === emoji) ?? []);
  const lists = [recent, ...categories];
  let category = recent.length ? 0 : 1;
  let shown;

  function draw() {
    const found = wordsOf(search.value).length ? find(all, search.value) : null;
    shown = found?.slice(0, MOST_FOUND) ?? lists[category];
    const buttons = shown.map(({ emoji, name, toned }) => {
      const textContent = tone.value && toned ? toned.replaceAll(LIGHTEST_TONE, tone.value) : emoji;
      return Object.assign(document.createElement("button"), { type: "button", textContent, title: name, ariaLabel: name });
    });
    grid.replaceChildren(...buttons);
    grid.scrollTop = 0;
    setTabStop(grid, buttons[0]);
    [...tabs.children].forEach((tab, index) => (tab.ariaPressed = String(!found && index === category)));
    if (!found) status.textContent = tabs.children[category].title;
    else status.textContent = found.length ? picker.dataset.found.replace("#", found.length) : picker.dataset.none;
  }

  function choose(choice) {
    const { emoji } = shown[[...grid.children].indexOf(choice)];
    const earlier = preferences().recent.filter((other) => other !== emoji);
    kept.set(KEY, { tone: tone.value, recent: [emoji, ...earlier].slice(0, MOST_RECENT) });
    close();
    const field = lastField();
    insert(field?.form === form && field.offsetParent ? field : form.querySelector("textarea"), choice.textContent);
  }

  function close() {
    current = undefined;
    picker.remove();
    button.ariaExpanded = "false";
    form.removeEventListener("submit", close);
  }

  picker.addEventListener("input", (event) => {
    event.stopPropagation(); // The draft has not changed.
    if (event.target === tone) kept.set(KEY, { ...preferences(), tone: tone.value });
    draw();
  });
  tabs.addEventListener("click", ({ target }) => {
    if (target === tabs) return;
    category = [...tabs.children].indexOf(target);
    search.value = "";
    draw();
  });
  grid.addEventListener("click", ({ target }) => target !== grid && choose(target));
  picker.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.stopPropagation(); // A letter is no shortcut here.
    const first = grid.firstElementChild;
    if (event.key === "Escape") {
      close();
      button.focus();
    } else if (event.target === search && event.key === "Enter") {
      if (first && search.value) choose(first);
    } else if (event.target === search && event.key === "ArrowDown") {
      first?.focus();
    } else {
      return;
    }
    event.preventDefault(); // Or Escape would close the dialog too, and Enter send the post.
  });
  [tabs, grid].forEach(useArrowKeys);
  form.addEventListener("submit", close);

  current = { button, close };
  tone.value = preferences().tone;
  tabs.firstElementChild.hidden = !recent.length;
  setTabStop(tabs, tabs.children[category]);
  draw();
  button.ariaExpanded = "true";
  button.closest(".composer-tools").after(picker);
  // A phone's keyboard would cover the emoji.
  (matchMedia("(pointer: coarse)").matches ? tabs.children[category] : search).focus({ preventScroll: true });
  picker.scrollIntoView({ block: "nearest" });
}
