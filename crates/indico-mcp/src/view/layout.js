// Works out where things go in one day's grid. A piece is the part of a thing that falls on that day.

/** A block with more things at once, such as posters, lists them instead. */
const MOST_LANES = 3;

function piecesBetween(things, from, to) {
  const piece = (thing) => ({ thing, from: Math.max(thing.start, from), to: Math.min(Math.max(thing.end, thing.start + 1), to) });
  const pieces = things.filter((thing) => thing.times).map(piece);
  return pieces.filter((it) => it.from < it.to).sort((a, b) => a.from - b.from || b.to - a.to);
}

/** Puts pieces that overlap side by side, traces last, and gives the number of lanes. */
function assignLanes(pieces) {
  const overlap = (a, b) => a.from < b.to && b.from < a.to;
  const lanes = [];
  for (const piece of pieces.toSorted((a, b) => (a.thing.kind === "trace") - (b.thing.kind === "trace"))) {
    const free = lanes.findIndex((lane) => !lane.some((other) => overlap(piece, other)));
    piece.lane = free < 0 ? lanes.push([]) - 1 : free;
    lanes[piece.lane].push(piece);
  }
  for (const piece of pieces) {
    const taken = lanes.findIndex((lane, index) => index > piece.lane && lane.some((other) => overlap(piece, other)));
    piece.lanes = (taken < 0 ? lanes.length : taken) - piece.lane;
  }
  return Math.max(lanes.length, 1);
}

/** Each room in use that day, with its pieces. A block's piece has its `contents` and its `holes`. */
function roomsOn(model, day) {
  const pieces = piecesBetween(model.outer, day, day + DAY).map((piece) => {
    const gaps = piece.thing.problems.filter((problem) => problem.kind === "gap");
    const [contents, holes] = [piece.thing.contents, gaps].map((things) => piecesBetween(things, piece.from, piece.to));
    const lanes = assignLanes(contents);
    return { ...piece, contents, holes, isPile: lanes > MOST_LANES, innerLanes: lanes > MOST_LANES ? 1 : lanes };
  });
  const byRoom = Map.groupBy(pieces, (piece) => roomKey(piece.thing));
  const inUse = model.rooms.filter((key) => byRoom.has(key)).map((key) => byRoom.get(key));
  return inUse.map((inRoom) => ({ name: inRoom[0].thing.room || "No room", pieces: inRoom }));
}

/**
 * Each moment at which something starts or ends has two rows: one for the headings of blocks, and one for the time
 * until the next moment. Rows grow with their text, so even the shortest talk can be read.
 */
function timeAxis(pieces) {
  const isBlock = (piece) => piece.thing.kind === "session_block";
  const placed = pieces.flatMap((piece) => [piece, ...(piece.isPile ? [] : [...piece.contents, ...piece.holes])]);
  const edges = placed.flatMap((piece) => [piece.from, piece.to]);
  const isBusy = (from, to) => pieces.some((piece) => piece.from < to && from < piece.to);
  const everyHour = Array.from({ length: 24 }, (_, hour) => midnight(edges[0]) + 60 * hour);
  const fullHours = everyHour.filter((hour) => isBusy(hour, hour + 60));
  const moments = [...new Set([...edges, ...fullHours])].sort((a, b) => a - b);
  const rows = moments.slice(1).map((to, index) => {
    const from = moments[index];
    const height = isBusy(from, to) ? (to - from) * 1.5 : Math.min(to - from, 90) * 0.3;
    const hasHeading = pieces.some((piece) => isBlock(piece) && piece.from === from);
    return `${hasHeading ? "auto" : "0px"} minmax(${height}px, auto)`;
  });
  const headingRow = (moment) => 2 * moments.indexOf(moment) + 2;
  /** `first` is the row at which the enclosing grid begins. */
  const rowsOf = (piece, first = 1) => {
    const top = headingRow(piece.from) + (isBlock(piece) ? 0 : 1);
    return `${top - first + 1} / ${headingRow(piece.to) - first + 1}`;
  };
  return { fullHours, template: `auto ${rows.join(" ")}`, headingRow, rowsOf };
}

