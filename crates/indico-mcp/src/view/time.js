// Times are minutes on the event's wall clock. Reading them as UTC keeps the viewer's timezone out of it.

const DAY = 24 * 60;
/** Stands for a day where the talks without a slot are meant. */
const NO_SLOT = Infinity;
const DAY_NAMES = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" });

const minutes = (time) => Date.parse(`${time}Z`) / 60_000;
const clock = (minute) => new Date(minute * 60_000).toISOString().slice(11, 16);
const dayName = (minute) => (minute === NO_SLOT ? "No slot" : DAY_NAMES.format(minute * 60_000).replace(",", ""));
const midnight = (minute) => Math.floor(minute / DAY) * DAY;
const hours = ({ start, end }) => `${clock(start)}–${clock(end)}`;
const dayAndHours = (thing) => (thing.times ? `${dayName(thing.start)} ${hours(thing)}` : "No slot");

/** Gives a thing its `start`, its `end`, and the `days` that it is on. */
function timed(thing) {
  if (!thing.times) return Object.assign(thing, { start: NO_SLOT, days: [NO_SLOT] });
  const [start, end] = thing.times.map(minutes);
  const length = Math.ceil((Math.max(end, start + 1) - midnight(start)) / DAY);
  return Object.assign(thing, { start, end, days: Array.from({ length }, (_, index) => midnight(start) + index * DAY) });
}

/** Two things without a slot are equal, though their starts cannot be subtracted. */
const byStart = (a, b) => (a.start === b.start ? 0 : a.start - b.start);

