// Keyboard shortcuts. templates/site/panels/keys.html lists them.

import { urls } from "./dom.js";

const press = (root, selector) => root?.querySelector(selector)?.click();
const current = () => document.activeElement.closest("article.post");

function move(by) {
  const posts = [...document.querySelectorAll("main article.post:not([hidden] *)")];
  const index = posts.indexOf(current());
  const firstInView = () => posts.find((post) => post.getBoundingClientRect().top > 0);
  const post = index < 0 ? firstInView() : posts[index + by];
  if (!post) return;
  post.tabIndex = -1;
  post.focus();
}

function search() {
  const box = [...document.querySelectorAll("[type=search]")].find((input) => input.offsetParent);
  if (box) box.focus();
  else location.assign(urls.search);
}

const ACTIONS = {
  j: () => move(1),
  k: () => move(-1),
  l: () => press(current(), ".like"),
  t: () => press(current(), ".retweet"),
  b: () => press(current(), ".bookmark"),
  r: () => press(current(), ".comments, .reply"),
  n: () => press(document, ".write"),
  "/": search,
  "?": () => press(document, `[href='${urls.keys}']`),
};

/** On a keyboard for another script, such as Arabic, a key counts as the Latin letter in its place. */
function latin({ key, code }) {
  if (key === "؟") return "?";
  return /^Key/.test(code) && /^[^\p{Script=Latin}\p{ASCII}]+$/u.test(key) ? code.at(-1).toLowerCase() : key;
}

document.addEventListener("keydown", (event) => {
  const [key, target] = [latin(event), event.target];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.closest("input, textarea, select") || document.querySelector("dialog[open]")) return;
  if (key === "Enter" && target === current()) press(target, ".when");
  if (!Object.hasOwn(ACTIONS, key)) return;
  event.preventDefault();
  ACTIONS[key]();
});
