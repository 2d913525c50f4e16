// Draws one day as rooms by time. `drawThing` makes the element of a card or a trace.

const drawHole = ({ from, to }) => toned(element("small", "hole", `nothing on ${clock(from)}–${clock(to)}`), "lack");

function fillBlock(made, block, axis, drawThing) {
  made.style.gridTemplateColumns = `repeat(${block.innerLanes}, minmax(0, 1fr))`;
  if (block.isPile) return made.append(element("div", "pile", block.contents.map((piece) => drawThing(piece.thing))));
  const gridRow = (piece) => axis.rowsOf(piece, axis.headingRow(block.from));
  for (const piece of block.contents) {
    made.append(styled(drawThing(piece.thing), { gridRow: gridRow(piece), gridColumn: `${piece.lane + 1} / span ${piece.lanes}` }));
  }
  for (const hole of block.holes) made.append(styled(drawHole(hole), { gridRow: gridRow(hole), gridColumn: "1 / -1" }));
}

function drawGrid(rooms, drawThing) {
  const axis = timeAxis(rooms.flatMap((room) => room.pieces));
  const atHour = (hour, made) => styled(made, { gridRow: `${axis.headingRow(hour)} / span 2` });
  const grid = element(
    "div",
    "grid",
    element("div", "axis", axis.fullHours.map((hour) => atHour(hour, element("small", "", clock(hour))))),
    axis.fullHours.map((hour) => atHour(hour, element("div", "rule"))),
  );
  const columns = ["min-content"];
  for (const { name, pieces } of rooms) {
    const [first, lanes] = [columns.length + 1, assignLanes(pieces)];
    for (let lane = 0; lane < lanes; lane += 1) {
      const width = Math.max(...pieces.filter((piece) => piece.lane === lane).map((piece) => piece.innerLanes));
      columns.push(`minmax(calc(${width} * var(--lane)), ${width}fr)`);
    }
    grid.append(styled(element("div", "room", element("span", "", name)), { gridColumn: `${first} / span ${lanes}` }));
    for (const piece of pieces) {
      const made = drawThing(piece.thing);
      if (piece.thing.kind === "session_block") fillBlock(made, piece, axis, drawThing);
      grid.append(styled(made, { gridRow: axis.rowsOf(piece), gridColumn: `${first + piece.lane} / span ${piece.lanes}` }));
    }
  }
  return styled(grid, { gridTemplateRows: axis.template, gridTemplateColumns: columns.join(" ") });
}

/** The talks without a slot, by session. */
function drawShelf(model, drawThing) {
  const bySession = Map.groupBy(model.cards.filter((card) => !card.times), (card) => card.session);
  const group = ([session, cards]) => [element("h2", "", session ?? "No session"), element("div", "shelf", cards.map(drawThing))];
  return element("div", "shelves", [...bySession].map(group));
}

