// Turns the drawing's lists into things that refer to each other.

/** Red is kept for clashes. */
const SESSION_HUES = [210, 45, 165, 265, 90, 190, 300];
/** What slips by less within its room is still where one would look for it. */
const LEAST_TRACED_SHIFT = 60;

const roomKey = (thing) => thing.room.trim().toLowerCase();

function link(drawing) {
  const sessions = [...new Set(drawing.cards.map((card) => card.session).filter(Boolean))];
  const all = drawing.cards.map((card) => timed({ ...card, contents: [], problems: [] }));
  for (const card of all) {
    card.block = all[card.block];
    card.block?.contents.push(card);
    card.hue = SESSION_HUES[sessions.indexOf(card.session) % SESSION_HUES.length];
    card.left = card.change?.left && timed({ ...card.change.left, block: all[card.change.left.block] });
  }
  const problems = drawing.problems.map((problem) => {
    const isNew = ["preview", "saved"].includes(drawing.purpose) && !problem.is_old;
    return timed({ ...problem, isNew, cards: problem.cards.map((index) => all[index]) });
  });
  for (const problem of problems) problem.cards.forEach((card) => card.problems.push(problem));

  const onlyDay = drawing.day && minutes(`${drawing.day}T00:00`);
  const traces = all.filter(leavesTrace).map(traceOf);
  for (const trace of traces) trace.block?.contents.push(trace);
  const outer = [...all, ...traces].filter((thing) => !thing.block);
  const days = drawing.day ? [onlyDay] : [...new Set(outer.flatMap((thing) => thing.days))].sort((a, b) => a - b);
  const rooms = roomOrder(outer.filter((thing) => thing.times));
  const column = (card) => (card.times ? rooms.indexOf(roomKey(card.block ?? card)) : 0);
  const byPlace = (a, b) => byStart(a, b) || column(a) - column(b) || !!a.block - !!b.block;
  const cards = all.filter((card) => card.days.some((day) => days.includes(day))).sort(byPlace);
  const warnings = drawing.warnings.filter((warning) => !drawing.retold.includes(warning));
  return { ...drawing, cards, problems, outer, days, rooms, warnings };
}

/** One order for all days: the room in which the event opens, then the others by name. */
function roomOrder(things) {
  const byName = (a, b) => !a - !b || a.localeCompare(b, "en", { numeric: true });
  const named = things.filter(roomKey).sort((a, b) => byStart(a, b) || byName(roomKey(a), roomKey(b)));
  return [...new Set([...named.slice(0, 1).map(roomKey), ...things.map(roomKey).sort(byName)])];
}

/** What stays in its block is seen there, or in the block's trace. */
function leavesTrace(card) {
  const { left, block } = card;
  if (!left) return false;
  if (left.block || block) return left.block !== block;
  const isNear = Math.abs(left.start - card.start) < LEAST_TRACED_SHIFT && left.days[0] === card.days[0];
  return !isNear || roomKey(left) !== roomKey(card);
}

function traceOf(card) {
  const { block, start, end } = card.left;
  const isStillThere = block && block.start <= start && end <= block.end && roomKey(block.left ?? block) === roomKey(block);
  return { ...card.left, kind: "trace", card, block: isStillThere ? block : undefined, contents: [], problems: [] };
}

