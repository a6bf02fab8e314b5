// One memory: what is wrong with it, beside its graph.

const NAME_LIMIT = 90;
const DESCRIPTION_LIMIT = 240;

function memoryView() {
  const memory = state.memory === undefined ? mostConnected() : memories.find(({ path }) => path === state.memory);
  if (!memory) {
    const where = state.memory ? ` at ${state.memory}` : "";
    return { root: element("p", { class: "card about" }, `This report has no memory${where}.`) };
  }
  const graph = new GraphCard(memory);
  const root = element("div", { class: graph.drawings.length ? "memory" : "stack" }, details(memory), graph.root);
  return { root, update: () => graph.update(), resize: () => graph.draw() };
}

/** Where to begin: a memory that many depend on, and rather a stale one. */
function mostConnected() {
  const { up, down } = data.edges.dependencies.length ? graphs.dependencies : graphs.links;
  const weight = ({ id, status }) => (2 * up[id].length + down[id].length) * (status === "stale" ? 3 : 1);
  return checked.reduce((best, memory) => (weight(memory) > weight(best) ? memory : best), checked[0]);
}

function details(memory) {
  const { name, description, condition } = memory;
  const [title, summary] = [shortened(name, NAME_LIMIT), shortened(description, DESCRIPTION_LIMIT)];
  const inFull = () => [name, description].map((text) => element("p", {}, withCode(text)));
  const finding = (one) => [
    element("p", {}, dot(one.severity, one.severity), " ", element("code", {}, one.rule), ` at line ${one.line}`),
    element("p", { class: "prose" }, findingText(one)),
  ];
  // Most evidence is a finding too, and is shown once.
  const reported = new Set(memory.findings.map((one) => one.message));
  const unreported = memory.drift.filter(([, message]) => !reported.has(message));
  const evidence = (one) => element("p", { class: "prose" }, withCode(driftText(one)));
  const pair = (one) => [
    element("p", {}, `${likeness(one)} alike`),
    element("div", { class: "pair" }, [one.earlier, one.later].map((id) => element("div", {}, duplicateText(id)))),
  ];
  return element(
    "section",
    { class: "card", id: "chosen" },
    element("h2", {}, title),
    condition !== "missing" && element("code", { class: "muted" }, memory.path),
    summary && element("p", { class: "prose" }, withCode(summary)),
    (title !== name || summary !== description) && folded("text", "Name and description in full", inFull),
    element("p", { class: "muted" }, dot(condition, element("b", {}, labels[condition])), facts(memory)),
    remarks(memory).map((text) => element("p", { class: "muted" }, text)),
    longList("findings", "Findings", memory.findings, finding),
    longList("drift", "Cited code that changed", unreported, evidence),
    longList("duplicates", "Near-duplicates", memory.duplicates, pair),
  );
}

function facts(memory) {
  const { condition, status, overdue, owner, type } = memory;
  if (condition === "missing") return [];
  const known = [
    status !== condition && labels[status],
    memory.age !== null && ageText(memory),
    overdue && `${counted(overdue, "day")} overdue`,
    owner && `owner ${shortened(owner, 40)}`,
    type && `type ${shortened(type, 40)}`,
  ];
  return known.filter(Boolean).map((fact) => ` · ${fact}`);
}

function remarks({ id, condition, findings }) {
  return [
    condition === "missing" && "No memory has this name. Create it, or correct those that refer to it.",
    condition === "unchecked" && "It is outside what this report was asked about, so its findings are not shown.",
    isCyclic(id) && "It is part of a cycle, which is reported on the first of its files.",
    lost.has(id) && "The index lists it past the limit, so an agent never sees the entry.",
    id < checked.length && !findings.length && "No findings.",
  ].filter(Boolean);
}
