// Makes elements. Text from Indico only ever becomes a text node.

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  fill(made, ...children);
  return made;
}

/** Children may come in lists, and what is falsy is left out. */
function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

function styled(made, style) {
  Object.assign(made.style, style);
  return made;
}

/** The style sheet has a colour for each tone. */
function toned(made, tone) {
  if (tone) made.dataset.tone = tone;
  return made;
}

const badge = ({ name, tone }) => toned(element("span", "mark", name), tone);
const dotted = (...texts) => texts.filter(Boolean).join(" · ");
const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** Unlike `scrollIntoView`, this leaves the page and its host where they are. The insets are hidden by sticky parts. */
function scrollWithin(pane, target, [insetTop, insetLeft] = [0, 0]) {
  const [outer, inner] = [pane, target].map((it) => it.getBoundingClientRect());
  const distance = (start, size, room) => (start >= 0 && start + size <= room ? 0 : start - Math.max((room - size) / 2, 4));
  pane.scrollTop += distance(inner.top - outer.top - insetTop, inner.height, pane.clientHeight - insetTop);
  pane.scrollLeft += distance(inner.left - outer.left - insetLeft, inner.width, pane.clientWidth - insetLeft);
}

