// Paper has no tabs and cannot scroll, so it gets every day, with one room after another.

function drawForPaper(model) {
  const drawThing = (thing, day) => (thing.kind === "trace" ? drawTrace(thing) : drawCard(thing, day));
  const drawPiece = ({ thing, contents, holes }, day) => {
    const inside = [...contents, ...holes].sort((a, b) => a.from - b.from);
    const drawInner = (piece) => (holes.includes(piece) ? drawHole(piece) : drawThing(piece.thing, day));
    return [drawThing(thing, day), inside.length && element("div", "inside", inside.map(drawInner))];
  };
  const drawDay = (day) => {
    const drawRoom = ({ name, pieces }) => [element("h3", "", `${dayName(day)} · ${name}`), pieces.map((it) => drawPiece(it, day))];
    const content = day === NO_SLOT ? drawShelf(model, (card) => drawCard(card, day)) : roomsOn(model, day).map(drawRoom);
    return [element("h2", "", dayName(day)), content];
  };
  // The cards tell the rest.
  const told = distinct(model.problems).filter(problemWords).map((problem) => drawRow(problemRow(problem)));
  const problems = told.length && [element("h2", "", "Problems"), element("ol", "", told)];
  return element("div", "paper", drawWarnings(model, true), model.cards.length ? model.days.map(drawDay) : drawEmptiness(model), problems);
}

