// Puts the page together, and moves about in it.

/** Below these, in pixels, the grid needs all the room. */
const LEAST_HEIGHT = 500;
const LEAST_WIDTH_WITH_LIST = 860;

/** A host states the height; a file has its window's. */
function fit(height) {
  const { style, classList } = document.documentElement;
  style.setProperty("--tallest", `${height}px`);
  classList.toggle("short", height < LEAST_HEIGHT);
}

class Page {
  /** The element of each card on the day that is shown. */
  drawn = new Map();
  /** The place in the list's steps, or -1. */
  step = -1;

  constructor(model) {
    this.model = model;
    this.tabs = new Map(model.days.map((day) => [day, button("day", () => this.openDay(day))]));
    this.dayBar = element("div", "days", [...this.tabs.values()]);
    this.search = Object.assign(element("input", ""), { type: "search", placeholder: "Search", ariaLabel: "Search all days" });
    this.search.oninput = () => this.showList();
    this.search.addEventListener("keydown", (event) => event.key === "Enter" && this.stepBy(event.shiftKey ? -1 : 1));
    this.position = element("output", "");
    const arrow = (by, ariaLabel, sign) => Object.assign(button("", () => this.stepBy(by), sign), { ariaLabel, title: ariaLabel });
    this.arrows = [arrow(-1, "Previous", "‹"), arrow(1, "Next", "›")];
    this.toggle = button("toggle", () => this.toggleList(), "List");
    this.stepper = element("div", "stepper", this.position, this.arrows, this.toggle);
    this.main = Object.assign(element("main", ""), { tabIndex: 0 });
    this.aside = element("aside", "");
  }

  open() {
    const isShort = document.documentElement.classList.contains("short");
    this.wantsList = !isShort && innerWidth >= LEAST_WIDTH_WITH_LIST;
    fill(
      document.body,
      drawHeading(this.model),
      drawWarnings(this.model, !isShort),
      element("nav", "", this.dayBar, element("div", "tools", this.search, this.stepper)),
      element("div", "desk", this.main, this.aside),
    );
    this.showList();
  }

  showList() {
    this.list = listFor(this.model, this.search.value);
    const { steps, sections, names } = this.list;
    this.sections = sections.map((section, index) => drawSection(section, index === 0, (row, card) => this.follow(row, card)));
    fill(this.aside, this.sections.map((section) => section.made));
    this.stepper.hidden = !names;
    this.toggle.hidden = !sections.length;
    this.arrows.forEach((arrow) => (arrow.hidden = !steps.length));
    this.openList(this.wantsList);
    this.matches = this.search.value.trim() && new Set(steps.flatMap((row) => row.cards));
    for (const [day, tab] of this.tabs) {
      const count = steps.filter(({ cards: [card] }) => card.days.includes(day) || card.left?.days.includes(day)).length;
      fill(tab, dayName(day), count && [" ", element("span", "count", String(count))]);
    }
    this.go(steps.find(isUrgent));
    this.dim();
  }

  openList(isWanted) {
    this.wantsList = isWanted;
    this.aside.hidden = !isWanted || !this.sections.length;
    this.toggle.ariaPressed = !this.aside.hidden;
  }

  /** What was hidden could not be scrolled. */
  toggleList() {
    this.openList(this.aside.hidden);
    const row = this.list.steps[this.step];
    if (row?.cards[0].days.includes(this.day)) this.go(row);
  }

  /** On a narrow screen the list covers the grid. Says whether it did. */
  uncoverGrid() {
    const isCovered = !this.main.offsetWidth;
    if (isCovered) this.openList(false);
    return isCovered;
  }

  openDay(day) {
    this.uncoverGrid();
    this.showDay(day);
    this.go(this.list.steps.find((row) => isUrgent(row) && (row.problem ?? row.cards[0]).days[0] === day));
  }

  showDay(day) {
    if (this.main.firstChild && day === this.day) return;
    this.day = day;
    this.drawn.clear();
    const drawThing = (thing) => {
      const { card } = thing;
      const made = card ? drawTrace(thing, () => this.follow(this.rowOf(card), card)) : drawCard(thing, day);
      if (!card) made.tabIndex = -1;
      this.drawn.set(thing, made);
      return made;
    };
    const rooms = roomsOn(this.model, day);
    const content = day === NO_SLOT ? drawShelf(this.model, drawThing) : rooms.length && drawGrid(rooms, drawThing);
    fill(this.main, content || drawEmptiness(this.model));
    this.main.scrollTo(0, 0);
    for (const [other, tab] of this.tabs) tab.ariaPressed = other === day;
    if (this.tabs.has(day)) scrollWithin(this.dayBar, this.tabs.get(day));
    this.dim();
  }

  dim() {
    for (const [thing, made] of this.drawn) made.classList.toggle("dim", !!this.matches && !this.matches.has(thing.card ?? thing));
  }

  rowOf(card) {
    return this.list.steps.find((row) => row.cards[0] === card) ?? cardRow(card);
  }

  stepBy(by) {
    const { steps } = this.list;
    if (steps.length) this.go(steps.at(this.step < 0 && by < 0 ? -1 : (this.step + by) % steps.length));
  }

  /** If what was clicked goes away, the keyboard goes along to the card. */
  follow(row, card) {
    const wasCovered = this.uncoverGrid();
    this.go(row, card);
    if (wasCovered || document.activeElement === document.body) this.drawn.get(card)?.focus({ preventScroll: true });
  }

  /** Points at a row and its cards, or at nothing. */
  go(row, card = row?.cards[0]) {
    const { steps, names } = this.list;
    this.step = steps.indexOf(row);
    const total = names && (steps.length ? counted(steps.length, ...names) : `No ${names[1]}`);
    fill(this.position, this.step >= 0 && `${this.step + 1} of `, total);
    const days = card ? [...(row.problem?.days ?? []), ...card.days].filter((day) => card.days.includes(day)) : [];
    this.showDay([...days, this.day].find((day) => this.tabs.has(day)) ?? this.model.days[0]);
    for (const old of document.querySelectorAll("[aria-current]")) old.removeAttribute("aria-current");
    if (!row) return;
    const item = this.sections.map((section) => section.find(row)).find(Boolean);
    for (const made of [item, ...row.cards.map((it) => this.drawn.get(it))]) made?.setAttribute("aria-current", "true");
    if (item) scrollWithin(this.aside, item, [item.closest("details").firstChild.offsetHeight, 0]);
    if (this.drawn.has(card)) this.reveal(this.drawn.get(card));
  }

  reveal(made) {
    const [pile, label] = [made.closest(".pile"), made.firstChild];
    if (pile) scrollWithin(pile, made);
    const [room, axis] = [".room", ".axis"].map((selector) => this.main.querySelector(selector));
    scrollWithin(this.main, label, [room?.offsetHeight ?? 0, axis?.offsetWidth ?? 0]);
  }
}

function draw(drawing) {
  if (!document.documentElement.style.getPropertyValue("--tallest")) (onresize = () => fit(innerHeight))();
  const page = new Page(link(drawing));
  document.title = drawing.title;
  page.open();
  onkeydown = (event) => {
    if (event.key !== "/" || event.target === page.search) return;
    event.preventDefault();
    page.search.focus();
  };
  onbeforeprint = () => document.querySelector(".paper") ?? document.body.append(drawForPaper(page.model));
}
