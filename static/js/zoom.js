// Zooms an image inside an element that scrolls. Zooming only sets the image's width, so scrolling
// is the browser's own, by wheel, finger and key.

import { flow } from "./dom.js";

const STEP = 1.5;
// Of the image's own size.
const LARGEST = 3;
const DRAG_PIXELS = 4;

/** `changed(canShrink, canGrow)` is called after each zoom. */
export function zoomable(stage, changed) {
  let image, shape, scale, pinch, drag;

  const across = () => stage.clientWidth / shape.width;
  const down = () => stage.clientHeight / shape.height;
  const whole = () => Math.min(1, across(), down());
  // A long image starts with its shorter side filling the stage, where it can be read.
  const initial = () => (shape.isLong ? Math.min(1, shape.height > shape.width ? across() : down()) : whole());

  /** What is at the point, which is by default the stage's middle, stays there. */
  function zoomTo(wanted, { clientX, clientY } = {}) {
    const frame = stage.getBoundingClientRect();
    const x = clientX ?? frame.left + frame.width / 2;
    const y = clientY ?? frame.top + frame.height / 2;
    const before = image.getBoundingClientRect();
    scale = Math.min(LARGEST, Math.max(whole(), wanted));
    image.style.width = `${shape.width * scale}px`;
    image.classList.toggle("overflows", shape.height * scale > stage.clientHeight + 1);
    const after = image.getBoundingClientRect();
    stage.scrollLeft += after.left + ((x - before.left) / before.width) * after.width - x;
    stage.scrollTop += after.top + ((y - before.top) / before.height) * after.height - y;
    image.classList.toggle("zoomed", scale > initial() * 1.01);
    changed(scale > whole(), scale < LARGEST);
  }

  function start() {
    // Twice, because the first may bring a scroll bar, which takes some of the room.
    zoomTo(initial());
    zoomTo(initial());
    stage.scrollTo((flow * (stage.scrollWidth - stage.clientWidth)) / 2, 0);
  }

  stage.addEventListener("click", (event) => {
    if (drag?.hasMoved) event.preventDefault();
    else if (event.target === image) zoomTo(image.matches(".zoomed") ? initial() : Math.max(1, 2 * initial()), event);
    drag = null;
  });

  // A pinch on a touchpad comes as the wheel with Ctrl.
  stage.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomTo(scale * STEP ** Math.max(-1, Math.min(1, -event.deltaY / 50)), event);
  }, { passive: false });

  stage.addEventListener("pointerdown", ({ pointerType, target, button, clientX, clientY }) => {
    const isDrag = pointerType === "mouse" && target === image && button === 0;
    drag = isDrag ? { clientX, clientY, left: stage.scrollLeft, top: stage.scrollTop } : null;
  });

  stage.addEventListener("pointermove", ({ buttons, clientX, clientY }) => {
    if (!drag || !buttons) return;
    const [x, y] = [drag.clientX - clientX, drag.clientY - clientY];
    drag.hasMoved ||= Math.hypot(x, y) > DRAG_PIXELS;
    stage.scrollTo(drag.left + x, drag.top + y);
  });

  const spread = ([one, two]) => Math.hypot(one.clientX - two.clientX, one.clientY - two.clientY);

  stage.addEventListener("touchstart", ({ touches }) => {
    pinch = touches.length === 2 ? scale / spread(touches) : null;
  }, { passive: true });

  stage.addEventListener("touchmove", (event) => {
    if (!pinch || event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [one, two] = event.touches;
    const middle = { clientX: (one.clientX + two.clientX) / 2, clientY: (one.clientY + two.clientY) / 2 };
    zoomTo(pinch * spread(event.touches), middle);
  }, { passive: false });

  // As when a phone is turned.
  addEventListener("resize", () => {
    if (stage.clientWidth && !image.matches(".zoomed")) zoomTo(initial());
  });

  return {
    show(element, itsShape) {
      [image, shape] = [element, itsShape];
      stage.replaceChildren(image);
      start();
    },
    step: (by) => zoomTo(scale * STEP ** by),
    reset: () => zoomTo(initial()),
  };
}
