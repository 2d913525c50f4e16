// Words problems for people, from their kind and their cards.

const speakersOf = (card) => [...card.people, ...card.subcontributions.flatMap((part) => part.people)];

function sharedPeople({ cards: [one, other] }) {
  const others = new Set(speakersOf(other).map(fold));
  return [...new Set(speakersOf(one))].filter((name) => others.has(fold(name)));
}

function inTwoPlaces(problem, one, many) {
  const names = sharedPeople(problem);
  return `${listed(names) || "Someone"} ${names.length > 1 ? many : one}`;
}

function overrun({ cards: [talk] }) {
  const parts = talk.subcontributions.filter((part) => part.change?.kind !== "deleted");
  return `The subcontributions take ${parts.reduce((sum, part) => sum + part.minutes, 0)} min, and the talk has ${talk.minutes} min`;
}

/** The gravest first. A problem without words is told by its heading. */
const PROBLEMS = {
  room_overlap: {
    name: "room overlap",
    heading: "Two things in one room",
    tone: "clash",
    words: ({ cards: [{ room }] }) => (room ? `${room} is used twice` : "These run at the same time"),
  },
  plenary_overlap: {
    name: "overlap",
    heading: "Plenaries and breaks that overlap",
    tone: "clash",
    words: ({ cards: [first, ...others] }) => `“${first.title}” overlaps ${counted(others.length, "other entry", "other entries")}`,
  },
  speaker_overlap: {
    name: "speaker overlap",
    heading: "Speakers in two places",
    tone: "clash",
    words: (problem) => inTwoPlaces(problem, "speaks in two places", "speak in two places"),
  },
  chair_overlap: {
    name: "chair overlap",
    heading: "Chairs who speak elsewhere",
    tone: "clash",
    words: (problem) => inTwoPlaces(problem, "chairs while speaking elsewhere", "chair while speaking elsewhere"),
  },
  overrun: { name: "overrun", heading: "Talks too short for their parts", tone: "clash", words: overrun },
  gap: { name: "gap", heading: "Gaps in blocks", tone: "lack", words: () => "Nothing is on" },
  unscheduled: { name: "no slot", heading: "Talks without a slot", tone: "lack" },
  no_speaker: { name: "no speaker", heading: "Talks without a speaker", tone: "lack" },
  no_material: { name: "no material", heading: "Talks without material", tone: "quiet" },
};

function problemMark({ kind, isNew, is_old }) {
  const { name, tone } = PROBLEMS[kind];
  return is_old ? { name: `${name}, as before`, tone: "quiet" } : { name: isNew ? `new ${name}` : name, tone };
}

const problemWords = (problem) => PROBLEMS[problem.kind].words?.(problem);

/** Two speakers who share the same two talks are one problem to a reader. */
function distinct(problems) {
  const isSame = (a, b) => a.kind === b.kind && a.start === b.start && a.cards.every((card) => b.cards.includes(card));
  return problems.filter((problem) => problem.cards[0].problems.find((other) => isSame(problem, other)) === problem);
}

