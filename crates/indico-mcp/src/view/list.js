// The list beside the grid. A row is about some cards: a change, a problem or a match.

/** A section draws so many rows at first, for it may have thousands. */
const ROWS_AT_ONCE = 100;
/** A later section with more rows starts closed, so that the headings after it can be seen. */
const FEW_ROWS = 10;

const cardRow = (card) => ({ cards: [card] });
const problemRow = (problem) => ({ cards: problem.cards, problem });
/** The page opens on such a row. What a talk merely lacks is not one. */
const isUrgent = (row) => !row.problem || problemWords(row.problem);
const nonEmpty = (sections) => sections.filter((section) => section.rows.length);

/** The `sections`, and those of their rows that the arrows step through, under their name. */
function listFor(model, query) {
  if (query.trim()) {
    const steps = matching(model.cards, query).map(cardRow);
    return { names: ["match", "matches"], steps, sections: nonEmpty([{ heading: "Matches", rows: steps }]) };
  }
  const problems = distinct(model.problems).map(problemRow);
  if (model.purpose === "timetable") return { steps: [], sections: [] };
  if (model.purpose === "check") {
    const section = ([kind, { heading }]) => ({ heading, rows: problems.filter((row) => row.problem.kind === kind) });
    const sections = nonEmpty(Object.entries(PROBLEMS).map(section));
    return { names: ["problem", "problems"], steps: sections.flatMap((it) => it.rows), sections };
  }
  const steps = model.cards.filter(isChanged).map(cardRow);
  const sections = [
    { heading: "New problems", rows: problems.filter((row) => row.problem.isNew) },
    { heading: "Changes", rows: steps, isOpen: true },
    { heading: "Problems from before", rows: problems.filter((row) => !row.problem.isNew), isOpen: false },
  ];
  return { names: ["change", "changes"], steps, sections: nonEmpty(sections) };
}

function drawRow(row, go) {
  const { cards, problem } = row;
  const link = (card) =>
    button("link", () => go(row, card), element("span", "", card.title), element("small", "", dotted(dayAndHours(card), card.times && card.room)));
  if (problem) {
    const words = problemWords(problem);
    const sentence = words && element("p", "", words, problem.times && [" ", element("time", "", dayAndHours(problem))]);
    return toned(element("li", "row", sentence, cards.map(link)), problemMark(problem).tone);
  }
  const [card] = cards;
  const mark = card.change && CHANGES[card.change.kind];
  const people = card.people.length && element("small", "", card.people.join(", "));
  const parts = drawSubcontributions(card.subcontributions.filter((part) => part.change));
  return toned(element("li", "row", link(card), people, mark && badge(mark), drawFields(card), parts), mark?.tone);
}

/** `find` gives the element of one of its rows, which it opens and extends as far as need be. */
function drawSection({ heading, rows, isOpen }, isFirst, go) {
  const list = element("ol", "");
  const more = button("more", () => extend(list.children.length + ROWS_AT_ONCE), "Show more");
  function extend(count) {
    list.append(...rows.slice(list.children.length, count).map((row) => drawRow(row, go)));
    more.hidden = list.children.length === rows.length;
  }
  extend(ROWS_AT_ONCE);
  const made = element("details", "", element("summary", "", `${heading} (${rows.length})`), list, more);
  made.open = isOpen ?? (isFirst || rows.length <= FEW_ROWS);
  function find(row) {
    const index = rows.indexOf(row);
    if (index < 0) return;
    extend(index + 1);
    made.open = true;
    return list.children[index];
  }
  return { made, find };
}

