// The direction of what members write. apps/core/text does the same for what the site draws.

import { flow } from "./dom.js";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
// Mentions and links are Latin in every language, so they do not count.
const NEUTRAL = /[@＠]\w+|\b(?:https?:\/\/|[\w-]+\.[a-z]{2,})\S*/gi;

/** For plain text, such as a title. */
export const isolated = (text) => (flow < 0 || RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);

/** Turns a field as its post will be, where `dir="auto"` would go by a mention at its start. */
export function followDirection(field) {
  const first = RIGHT_TO_LEFT.test(field.value) && field.value.replace(NEUTRAL, "").match(/\p{L}/u);
  const wanted = first && RIGHT_TO_LEFT.test(first[0]) ? "rtl" : "auto";
  if (field.dir !== wanted) field.dir = wanted;
}
