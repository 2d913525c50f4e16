// Finds cards by their words, whatever the case and accents.

/** Unicode does not decompose these. */
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };

const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[ßæœøłđı]/g, (letter) => PLAIN_LETTERS[letter]);

function wordsOf(card) {
  const joined = (...texts) => fold(texts.flat(Infinity).filter(Boolean).join(" "));
  const place = [card.room, card.session];
  const parts = card.subcontributions.map((part) => [part.title, part.people]);
  const own = joined(card.title, card.change?.fields.title?.from, card.people, labelsOf(card), parts, !card.block && place);
  return { own, all: `${own} ${joined(place)}` };
}

/** A block's room and session narrow a search for its talks, but by themselves they find only the block. */
function matching(cards, query) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return cards.filter((card) => {
    const { own, all } = (card.words ??= wordsOf(card));
    return words.every((word) => all.includes(word)) && words.some((word) => own.includes(word));
  });
}

