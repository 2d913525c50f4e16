// Shows a change with what it replaces.

const CHANGES = {
  new: { name: "new", tone: "new" },
  scheduled: { name: "newly scheduled", tone: "new" },
  unscheduled: { name: "loses its slot", tone: "gone" },
  moved: { name: "moved", tone: "moved" },
  carried: { name: "moved with its block", tone: "moved" },
  changed: { name: "changed", tone: "changed" },
  deleted: { name: "deleted", tone: "gone" },
};
const FIELD_NAMES = { duration_minutes: "length", persons: "people", room_name: "room", venue_name: "venue" };
/** Of a longer text, only the words that differ are shown, between a few that do not. */
const LONGEST_WHOLE_TEXT = 100;
const WORDS_AROUND = 4;

/** What goes along with its block is marked, but is no change of its own. */
const isChanged = (card) => card.change && card.change.kind !== "carried";

const fieldName = (field) => FIELD_NAMES[field] ?? field.replaceAll("_", " ");
const assumption = ({ assumed }) => assumed?.length && { name: `${listed(assumed.map(fieldName))} assumed`, tone: "lack" };

function replacement(from, to) {
  const side = (tag, text) => (text ? element(tag, "", text) : element("i", "", "none"));
  return [side("del", from), " → ", side("ins", to)];
}

function textReplacement(from, to) {
  if (Math.max(from.length, to.length) <= LONGEST_WHOLE_TEXT) return replacement(from, to);
  const [old, now] = [from, to].map((text) => text.split(/(?<=\s)(?=\S)/));
  const [before, after] = [[], []];
  while (old.length && old[0] === now[0]) before.push(old.shift()), now.shift();
  while (old.length && old.at(-1) === now.at(-1)) after.unshift(old.pop()), now.pop();
  const cut = (words) => words.length > WORDS_AROUND && "…";
  const [gone, come] = [old, now].map((words) => words.join("").trim());
  const isOneSided = from && to && !(gone && come);
  const differing = isOneSided ? element(gone ? "del" : "ins", "", gone || come) : replacement(gone, come);
  return [cut(before), before.slice(-WORDS_AROUND), differing, " ", after.slice(0, WORDS_AROUND).join("").trim(), cut(after)];
}

/** Those who stay are left out, unless only their order changes. */
function listReplacement(from, to) {
  const [gone, come] = [from.filter((item) => !to.includes(item)), to.filter((item) => !from.includes(item))];
  if (!gone.length && !come.length) return replacement(from.join(", "), to.join(", "));
  if (gone.length && come.length) return replacement(gone.join(", "), come.join(", "));
  return gone.length ? ["− ", element("del", "", gone.join(", "))] : ["+ ", element("ins", "", come.join(", "))];
}

function fieldReplacement(field, { from, to }) {
  if (Array.isArray(from ?? to)) return listReplacement(from ?? [], to ?? []);
  const text = (value) => (value === null ? "" : field === "duration_minutes" ? `${value} min` : String(value));
  return textReplacement(text(from), text(to));
}

function startReplacement(card) {
  const { left, start } = card;
  if (card.change.kind === "scheduled") return replacement("no slot", `${dayName(start)} ${clock(start)}`);
  if (!left || left.start === start) return;
  if (!card.times) return replacement(dotted(dayAndHours(left), left.room), "no slot");
  const day = (minute) => (left.days[0] === card.days[0] ? "" : `${dayName(minute)} `);
  return replacement(...[left.start, start].map((minute) => day(minute) + clock(minute)));
}

/** One line for each field of a card or subcontribution. */
function drawFields(thing) {
  if (!thing.change) return [];
  const fields = Object.entries(thing.change.fields).map(([field, values]) => [field, fieldReplacement(field, values)]);
  const line = ([field, values]) =>
    values && element("div", "field", element("b", "", fieldName(field)), " ", values);
  return [["start", startReplacement(thing)], ...fields].map(line);
}

