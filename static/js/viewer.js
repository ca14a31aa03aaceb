// Shows a post's images at full size, one at a time. on-demand.js loads it.

import { openModal } from "./back.js";
import { flow } from "./dom.js";
import { zoomable } from "./zoom.js";

const SWIPE_PIXELS = 50;
const ZOOM_KEYS = { "+": 1, "=": 1, "-": -1 };
const STEP_KEYS = { ArrowLeft: -flow, ArrowRight: flow };

const viewer = document.getElementById("viewer");
const figure = viewer.querySelector("figure");
const stage = figure.querySelector(".stage");
const zoom = zoomable(stage, (canShrink, canGrow) => {
  viewer.querySelector("[data-zoom='-1']").ariaDisabled = !canShrink;
  viewer.querySelector("[data-zoom='1']").ariaDisabled = !canGrow;
});
let links = [];
let index = 0;
let touch = null;

const scrollsSideways = () => stage.scrollWidth > stage.clientWidth + 1;

function step(by) {
  index = (index + by + links.length) % links.length;
  const link = links[index];
  const preview = link.querySelector("img");
  figure.querySelector("figcaption").textContent = "undescribed" in preview.dataset ? "" : preview.alt;
  figure.lang = preview.closest("[lang]").lang;
  figure.dataset.position = links.length > 1 ? `${index + 1} / ${links.length}` : "";
  const [width, height] = ["width", "height"].map((name) => Number(preview.getAttribute(name)));
  const image = Object.assign(new Image(width, height), { src: link.href, alt: preview.alt, draggable: false });
  zoom.show(image, { width, height, isLong: link.matches(".crop-top, .crop-middle") });
}

export function view(link) {
  links = [...link.parentElement.children];
  index = links.indexOf(link);
  for (const button of viewer.querySelectorAll("[data-step]")) button.hidden = links.length < 2;
  openModal(viewer);
  step(0);
}

viewer.addEventListener("click", ({ target, defaultPrevented }) => {
  const { dataset } = target.closest("button") ?? target;
  if (dataset.step) step(Number(dataset.step));
  else if (dataset.zoom) zoom.step(Number(dataset.zoom));
  else if (target === stage && !defaultPrevented) viewer.close();
});

viewer.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey, target }) => {
  if (ctrlKey || metaKey || altKey) return;
  if (key in ZOOM_KEYS) zoom.step(ZOOM_KEYS[key]);
  else if (key === "0") zoom.reset();
  else if (key in STEP_KEYS && links.length > 1 && !(target === stage && scrollsSideways())) step(STEP_KEYS[key]);
});

stage.addEventListener("touchstart", ({ touches }) => (touch = touches.length === 1 ? touches[0] : null), { passive: true });
stage.addEventListener("touchend", ({ changedTouches: [end] }) => {
  // Zoomed in, a drag moves about the image instead.
  if (!touch || links.length < 2 || scrollsSideways() || visualViewport.scale !== 1) return;
  const moved = touch.clientX - end.clientX;
  if (Math.abs(moved) > Math.max(SWIPE_PIXELS, Math.abs(touch.clientY - end.clientY))) step(flow * Math.sign(moved));
});
