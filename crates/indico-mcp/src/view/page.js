// Draws one day as rooms by time. Text from Indico only ever becomes a text node.

const DAY = 24 * 60;
/** In order of gravity: a card is outlined in the colour of its first mark. */
const MARKS = {
  room_overlap: "room overlap",
  speaker_overlap: "speaker overlap",
  new: "new",
  moved: "moved",
  changed: "changed",
  gap: "gap",
  unscheduled: "unscheduled",
  no_speaker: "no speaker",
  no_material: "no material",
};
const CHANGES = ["new", "moved", "changed"];
/** A block with more things at once, such as posters, lists them instead. */
const MOST_LANES = 3;
/** Red is kept for overlaps. */
const SESSION_HUES = [210, 45, 165, 265, 90, 190, 300];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.flat().filter(Boolean));
  return made;
}

function styled(made, style) {
  Object.assign(made.style, style);
  return made;
}

function marked(made, kind) {
  if (kind) made.dataset.mark = kind;
  return made;
}

// Times are the event's wall clock. Reading them as UTC keeps the viewer's timezone out of it.
const minutes = (time) => Date.parse(`${time}Z`) / 60_000;
const clock = (minute) => new Date(minute * 60_000).toISOString().slice(11, 16);
const dayName = (day) =>
  new Date(day * 60_000).toLocaleDateString("en-GB", { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" });
const midnight = (minute) => Math.floor(minute / DAY) * DAY;
const withContents = (cards) => cards.flatMap((card) => [card, ...(card.cards ?? [])]);

/** The things that fall between two minutes, each with its part of that span. */
function during(things, from, to) {
  const parts = things.map((thing) => {
    const [start, end] = thing.times.map(minutes);
    return { ...thing, from: Math.max(start, from), to: Math.min(Math.max(end, start + 1), to) };
  });
  return parts.filter((part) => part.from < part.to).sort((a, b) => a.from - b.from || b.to - a.to);
}

/** Puts things that overlap side by side, and gives the number of lanes. */
function assignLanes(cards) {
  const ends = [];
  for (const card of cards) {
    const free = ends.findIndex((end) => end <= card.from);
    card.lane = free < 0 ? ends.length : free;
    ends[card.lane] = card.to;
  }
  for (const card of cards) {
    const rivals = cards.filter((other) => other.lane > card.lane && other.from < card.to && card.from < other.to);
    card.lanes = Math.min(ends.length, ...rivals.map((other) => other.lane)) - card.lane;
  }
  return Math.max(ends.length, 1);
}

function cardsOn(drawing, day) {
  const scheduled = drawing.cards.filter((card) => card.times);
  return during(scheduled, day, day + DAY).map((card) => {
    const gaps = card.marks.filter((mark) => mark.kind === "gap");
    const [cards, holes] = [card.cards, gaps].map((things) => during(things, card.from, card.to));
    const inner = assignLanes(cards);
    return { ...card, cards, holes, isPile: inner > MOST_LANES, inner: inner > MOST_LANES ? 1 : inner };
  });
}

function badge(mark) {
  const detail = CHANGES.includes(mark.kind) ? mark.text : "";
  const made = marked(element("span", "mark", `${MARKS[mark.kind]} ${detail}`.trim()), mark.kind);
  return Object.assign(made, { title: mark.text });
}

function drawCard(card, block) {
  const marks = Object.keys(MARKS).flatMap((kind) => card.marks.find((mark) => mark.kind === kind) ?? []);
  const when = card.times.map((time) => time.slice(11)).join("–");
  const session = !block && card.session !== card.title && card.session;
  const where = block && card.room !== block.room && card.room;
  const label = element(
    "div",
    "label",
    element("small", "", [when, session, where].filter(Boolean).join(" · ")),
    element("div", "title", card.title),
    card.people && element("small", "", card.people),
    marks.map(badge),
  );
  return marked(element("div", `card ${card.kind}`, label), marks[0]?.kind);
}

/**
 * Each moment at which something starts or ends has two rows: one for the headings of blocks, and one for the time
 * until the next moment. Rows grow with their text, so even the shortest talk can be read.
 */
function timeAxis(cards) {
  const things = cards.flatMap((card) => [card, ...(card.isPile ? [] : [...card.cards, ...card.holes])]);
  const edges = things.flatMap((thing) => [thing.from, thing.to]);
  const hours = [];
  for (let hour = Math.floor(Math.min(...edges) / 60) * 60; hour < Math.max(...edges); hour += 60) hours.push(hour);
  const moments = [...new Set([...edges, ...hours])].sort((a, b) => a - b);
  const rows = moments.slice(1).map((to, index) => {
    const from = moments[index];
    const isBusy = cards.some((card) => card.from < to && from < card.to);
    const hasHeading = cards.some((card) => card.kind === "session_block" && card.from === from);
    return `${hasHeading ? "auto" : "0px"} minmax(${(to - from) * (isBusy ? 1.5 : 0.3)}px, auto)`;
  });
  const headingRow = (moment) => 2 * moments.indexOf(moment) + 2;
  /** `first` is the row at which the enclosing grid begins. */
  const rowsOf = (thing, first = 1) => {
    const top = headingRow(thing.from) + (thing.kind === "session_block" ? 0 : 1);
    return `${top - first + 1} / ${headingRow(thing.to) - first + 1}`;
  };
  return { hours, template: `auto ${rows.join(" ")}`, headingRow, rowsOf };
}

function fillBlock(made, block, axis, hue) {
  made.style.setProperty("--hue", hue);
  made.style.gridTemplateColumns = `repeat(${block.inner}, minmax(0, 1fr))`;
  if (block.isPile) return made.append(element("div", "pile", block.cards.map((card) => drawCard(card, block))));
  const gridRow = (thing) => axis.rowsOf(thing, axis.headingRow(block.from));
  for (const card of block.cards) {
    made.append(styled(drawCard(card, block), { gridRow: gridRow(card), gridColumn: `${card.lane + 1} / span ${card.lanes}` }));
  }
  for (const hole of block.holes) {
    const text = element("small", "hole", `nothing on ${clock(hole.from)}–${clock(hole.to)}`);
    made.append(styled(marked(text, "gap"), { gridRow: gridRow(hole), gridColumn: "1 / -1" }));
  }
}

function drawGrid(cards, sessions) {
  const axis = timeAxis(cards);
  const atHour = (hour, made) => styled(made, { gridRow: `${axis.headingRow(hour)} / span 2` });
  const grid = element(
    "div",
    "grid",
    element("div", "axis", axis.hours.map((hour) => atHour(hour, element("small", "", clock(hour))))),
    axis.hours.map((hour) => atHour(hour, element("div", "rule"))),
  );
  const rooms = [...Map.groupBy(cards, (card) => card.room.trim().toLowerCase()).values()];
  rooms.sort(([a], [b]) => a.from - b.from || a.room.localeCompare(b.room, "en", { numeric: true }));
  const columns = ["min-content"];
  for (const inRoom of rooms) {
    const [first, lanes] = [columns.length + 1, assignLanes(inRoom)];
    const widest = Math.max(...inRoom.map((card) => card.inner));
    columns.push(...Array(lanes).fill(`minmax(calc(${widest} * var(--lane)), ${widest}fr)`));
    const heading = element("div", "room", element("span", "", inRoom[0].room || "No room"));
    grid.append(styled(heading, { gridColumn: `${first} / span ${lanes}` }));
    for (const card of inRoom) {
      const made = drawCard(card);
      const hue = SESSION_HUES[sessions.indexOf(card.session) % SESSION_HUES.length];
      if (card.kind === "session_block") fillBlock(made, card, axis, hue);
      grid.append(styled(made, { gridRow: axis.rowsOf(card), gridColumn: `${first + card.lane} / span ${card.lanes}` }));
    }
  }
  return styled(grid, { gridTemplateRows: axis.template, gridTemplateColumns: columns.join(" ") });
}

/** An overlap is marked on both of its sides, and counts once. */
function distinctMarks(cards) {
  const marks = withContents(cards).flatMap((card) => card.marks);
  return [...new Map(marks.map((mark) => [mark.kind.endsWith("overlap") ? mark.text : mark, mark])).values()];
}

function drawDay(drawing, days, day) {
  const cards = cardsOn(drawing, day);
  const marks = distinctMarks([...cards, ...drawing.cards.filter((card) => !card.times)]);
  const ofKind = (kind) => marks.filter((mark) => mark.kind === kind);
  const counts = Object.entries(MARKS).map(
    ([kind, name]) => ofKind(kind).length && marked(element("span", "mark", `${name}: ${ofKind(kind).length}`), kind),
  );
  const tabs = days.map((other) => {
    const count = distinctMarks(cardsOn(drawing, other)).length;
    const tab = element("button", "", dayName(other), count && ` (${count})`);
    tab.ariaPressed = other === day;
    tab.onclick = () => drawDay(drawing, days, other).focus();
    return tab;
  });
  const sessions = [...new Set(drawing.cards.map((card) => card.session))];
  const explained = ["room_overlap", "speaker_overlap", "unscheduled"].flatMap(ofKind);
  const about = [drawing.note, `Times in ${drawing.timezone}`].map((text) => text && element("small", "", text));
  document.body.replaceChildren(
    element("header", "", element("h1", "", drawing.title), about),
    element("nav", "", tabs, element("div", "legend", counts)),
    cards.length ? Object.assign(element("main", "", drawGrid(cards, sessions)), { tabIndex: 0 }) : element("p", "", "Nothing is scheduled."),
    element("footer", "", explained.map((mark) => element("p", "", badge(mark), mark.text))),
  );
  return tabs[days.indexOf(day)];
}

/** Opens on the first day that has something to point out. */
function draw(drawing) {
  const daysOf = ({ from, to }) =>
    Array.from({ length: Math.ceil((to - midnight(from)) / DAY) }, (_, index) => midnight(from) + index * DAY);
  const scheduled = during(drawing.cards.filter((card) => card.times), -Infinity, Infinity);
  const days = drawing.day ? [minutes(`${drawing.day}T00:00`)] : [...new Set(scheduled.flatMap(daysOf))].sort((a, b) => a - b);
  const isNotable = (day) => distinctMarks(cardsOn(drawing, day)).some((mark) => mark.kind !== "no_material");
  document.title = drawing.title;
  drawDay(drawing, days, days.find(isNotable) ?? days[0]);
}
