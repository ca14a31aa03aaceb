// A phone has no Escape key, so there Back closes a dialog or the image viewer. While one is open,
// the page has a second entry in the history.

const covered = () => Boolean(history.state?.covered);
const openDialog = () => document.querySelector("dialog[open]");
const isPhone = matchMedia("(pointer: coarse)");

let isTakingBack = false;

/** Adds the entry or takes it back, to match what the page shows. */
function settle() {
  if (isTakingBack || covered() === Boolean(openDialog())) return;
  if (covered()) {
    isTakingBack = true;
    history.back();
  } else if (isPhone.matches) {
    // The dialog may add or remove posts, after which the old position would be the wrong one.
    history.scrollRestoration = "manual";
    history.pushState({ ...history.state, covered: true }, "");
    history.scrollRestoration = "auto";
  }
}

export function openModal(dialog) {
  if (!dialog.open) dialog.showModal();
  settle();
}

addEventListener("popstate", () => {
  setTimeout(() => (history.scrollRestoration = "auto"));
  if (isTakingBack) {
    isTakingBack = false;
    settle();
  } else if (covered()) {
    history.forward(); // On the way to a page that the dialog had led to.
  } else {
    openDialog()?.close();
  }
});

document.addEventListener("close", settle, { capture: true });
// A dialog that leads to another page, or reloads this one, leaves its entry behind.
addEventListener("pageshow", () => setTimeout(settle));
