// Shows a chosen avatar or banner in its place, before it is saved.

import { on } from "./dom.js";

on("change", ".picture-fields [type=file]", ({ name, files: [file] }) => {
  const image = document.getElementById(`shown-${name}`);
  const saved = (image.dataset.saved ??= image.src);
  // The site reads some formats that this browser cannot show.
  image.addEventListener("error", () => (image.src = saved), { once: true });
  image.src = file ? URL.createObjectURL(file) : saved;
});
