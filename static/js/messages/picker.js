// Choosing people or a conversation: the choices follow what is typed, and those ticked stay.

import { report, request } from "../requests.js";

const PAUSE_MS = 150;

export function watchPicker(form) {
  const search = form.elements.q;
  const choices = form.querySelector(".picks");
  let timer;

  async function find() {
    const typed = search.value;
    const url = new URL(form.action);
    url.searchParams.set("q", typed);
    let page;
    try {
      page = new DOMParser().parseFromString(await request(url), "text/html");
    } catch (error) {
      return report(form, error);
    }
    if (typed !== search.value) return;
    for (const row of [...choices.children]) if (!row.querySelector(":checked, :focus")) row.remove();
    const kept = [...choices.querySelectorAll("input")].map(({ value }) => value);
    choices.append(...[...page.querySelector(".picks").children].filter((row) => !kept.includes(row.querySelector("input")?.value)));
  }

  function showGroupFields() {
    for (const field of form.querySelectorAll(".for-group")) field.hidden = choices.querySelectorAll(":checked").length < 2;
  }

  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(find, PAUSE_MS);
  });
  choices.addEventListener("change", showGroupFields);
  showGroupFields();
  // Enter would send the form, with whoever is ticked so far.
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  if (search.value) find();
}
