// Keeps ages current, and gives dates in the reader's own time zone.

import { each } from "./dom.js";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const RECENT = 300 * DAY;

// The page's language, with the reader's regional habits if they share it.
const { lang } = document.documentElement;
const locale = navigator.language.match(new RegExp(`^${lang}-[A-Z]{2}`))?.[0] ?? lang;

// These are the forms of apps/core/formats.py.
const unitDisplay = lang.startsWith("en") ? "narrow" : "short";
const units = (unit) => new Intl.NumberFormat(lang, { style: "unit", unit, unitDisplay });
const dates = (options) => new Intl.DateTimeFormat(locale, options);
const now = new Intl.RelativeTimeFormat(lang, { numeric: "auto" }).format(0, "second");
const [minutes, hours] = [units("minute"), units("hour")];
const day = dates({ month: "short", day: "numeric" });
const dayAndYear = dates({ dateStyle: "medium" });
const full = dates({ dateStyle: "medium", timeStyle: "short" });
const weekday = dates({ weekday: "long", month: "short", day: "numeric" });
const FORMATS = { moment: full, day: dayAndYear, clock: dates({ timeStyle: "short" }) };

/** "Today", "Yesterday", or the date. */
export function dayName(moment) {
  const midnight = (date) => new Date(date).setHours(0, 0, 0, 0);
  const days = Math.round((midnight(moment) - midnight(Date.now())) / DAY);
  if (days < -1) return (Date.now() - moment > RECENT ? dayAndYear : weekday).format(moment);
  const name = new Intl.RelativeTimeFormat(lang, { numeric: "auto" }).format(days, "day");
  return name[0].toLocaleUpperCase(lang) + name.slice(1);
}

function short(moment) {
  const age = Date.now() - moment;
  if (age < MINUTE) return now;
  if (age < HOUR) return minutes.format(Math.floor(age / MINUTE));
  if (age < DAY) return hours.format(Math.floor(age / HOUR));
  return (age > RECENT ? dayAndYear : day).format(moment);
}

function update(time) {
  const moment = new Date(time.dateTime);
  time.title = full.format(moment);
  const text = FORMATS[time.dataset.format]?.format(moment) ?? short(moment);
  if (time.textContent !== text) time.textContent = text;
}

each("time[datetime]", update);
setInterval(() => document.querySelectorAll("time[datetime]").forEach(update), MINUTE);
