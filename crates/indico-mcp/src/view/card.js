// Draws one block, talk or break, or the trace that it left.

/** A card is outlined in the first of these that it has. */
const OUTLINES = ["clash", "new", "gone", "moved", "changed", "lack"];
const MOST_TITLES_IN_A_TRACE = 8;

const labelsOf = (card) => [card.board_number && `Board ${card.board_number}`, card.type, card.track];

function marksOf(card, day) {
  const marks = [card.change && CHANGES[card.change.kind], assumption(card), ...card.problems.map(problemMark)];
  if (card.start < day) marks.unshift({ name: `from ${card.days[0] === day - DAY ? "the day before" : dayName(card.start)}`, tone: "quiet" });
  if (card.end > day + DAY) marks.unshift({ name: `until ${dayName(card.end)}`, tone: "quiet" });
  return [...new Map(marks.filter(Boolean).map((mark) => [mark.name, mark])).values()];
}

function drawSubcontributions(parts) {
  const item = (part) => {
    const title = element(part.change?.kind === "deleted" ? "del" : "span", "", part.title);
    const about = dotted(part.minutes && `${part.minutes} min`, part.people.join(", "));
    const marks = [CHANGES[part.change?.kind], assumption(part)].filter(Boolean).map((mark) => [" ", badge(mark)]);
    return element("li", "", title, about && [" ", element("small", "", about)], marks, drawFields(part));
  };
  return parts.length && element("ul", "parts", parts.map(item));
}

function drawCard(card, day) {
  const { block } = card;
  const marks = marksOf(card, day);
  const when = card.times ? hours(card) : `${card.minutes} min`;
  const session = !block && card.session !== card.title && card.session;
  const room = block && roomKey(card) !== roomKey(block) && card.room;
  const labels = dotted(...labelsOf(card));
  const label = element(
    "div",
    "label",
    element("small", "when", dotted(when, session, room)),
    element("div", "title", card.title),
    card.people.length && element("small", "people", card.people.join(", ")),
    labels && element("small", "labels", labels),
    marks.length && element("div", "marks", marks.map(badge)),
    drawFields(card),
    drawSubcontributions(card.subcontributions),
  );
  const outlining = marks.filter((mark) => ![PROBLEMS.gap.name, CHANGES.carried.name].includes(mark.name));
  const made = element("div", `card ${card.kind}`, label);
  if (card.kind === "session_block") made.style.setProperty("--hue", card.hue ?? 0);
  return toned(made, OUTLINES.find((tone) => outlining.some((mark) => mark.tone === tone)));
}

function drawTrace(trace, onclick) {
  const { card } = trace;
  const oldTitle = (it) => it.change?.fields.title?.from || it.title;
  const taken = card.contents.filter((inner) => inner.kind !== "trace" && inner.left?.block === card);
  const contents = taken.length > MOST_TITLES_IN_A_TRACE ? `${taken.length} entries` : listed(taken.map(oldTitle));
  return button(
    "trace",
    onclick,
    element("small", "", hours(trace)),
    element("del", "", oldTitle(card)),
    contents && element("small", "", `with ${contents}`),
    element("small", "goal", card.times ? `→ ${dotted(`${dayName(card.start)} ${clock(card.start)}`, card.room)}` : "→ no slot"),
  );
}

