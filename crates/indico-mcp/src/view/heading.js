// Says what the page shows, what it leaves out, and what the call warned of.

const PURPOSES = { preview: { name: "Preview: nothing is saved yet", tone: "lack" }, saved: { name: "As saved", tone: "new" } };

function filtersOf({ day, days, kinds, filters }) {
  const checked = listed(kinds.map((kind) => PROBLEMS[kind].heading.toLowerCase()));
  return [day && `only ${dayName(days[0])}`, checked && `checked only for ${checked}`, ...filters].filter(Boolean);
}

function drawHeading(model) {
  const purpose = PURPOSES[model.purpose];
  const about = dotted(`Times in ${model.timezone}`, model.omits_subcontributions && "Subcontributions are not shown");
  const filters = filtersOf(model);
  const brought = distinct(model.problems).filter((problem) => problem.isNew).length;
  return element(
    "header",
    "",
    element("h1", "", model.title),
    purpose && badge(purpose),
    brought && badge({ name: counted(brought, "new problem"), tone: "clash" }),
    element("small", "", about),
    filters.length && toned(element("p", "filter", element("b", "", "Filtered: "), filters.join("; ")), "moved"),
  );
}

function drawWarnings({ warnings }, open) {
  const items = warnings.map((warning) => element("li", "", warning));
  const made = element("details", "warnings", element("summary", "", counted(items.length, "warning")), element("ul", "", items));
  return items.length && Object.assign(toned(made, "lack"), { open });
}

function drawEmptiness(model) {
  const isNarrowed = model.purpose === "timetable" && model.filters.length;
  const text = isNarrowed ? "Nothing matches this filter." : `Nothing is scheduled${model.day ? " on this day" : ""}.`;
  return element("p", "empty", text);
}

