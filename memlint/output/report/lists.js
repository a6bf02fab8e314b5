// The three lists: findings, memories and near-duplicates.

const EVIDENCE_LIMIT = 2;
const SEVERITIES = ["error", "warning", "info"];
const hasFinding = (severity) => (memory) => memory.findings.some((finding) => finding.severity === severity);
const hasStatus = (status) => (memory) => memory.status === status;
// Each choice of the memories' first menu, with its name and its test.
const STATES = [
  ["to-fix", "To fix", (memory) => memory.condition !== "healthy"],
  ["error", labels.error, hasFinding("error")],
  ["drifted", labels.drifted, (memory) => memory.drift.length > 0],
  ["stale", labels.stale, hasStatus("stale")],
  ["warning", labels.warning, hasFinding("warning")],
  ["cyclic", "In a cycle", (memory) => isCyclic(memory.id)],
  ["lost", "Past the index's limit", (memory) => lost.has(memory.id)],
  ["due", labels.due, hasStatus("due")],
  ["unknown", labels.unknown, hasStatus("unknown")],
  ["never", labels.never, hasStatus("never")],
  ["healthy", labels.healthy, (memory) => memory.condition === "healthy"],
];

/** The menus for owner, domain and type, in a list whose rows are about the memories `memoriesOf(row)`. */
function scopeMenus(memoriesOf) {
  const valuesIn = (memory, key) => (key !== "domain" ? memory[key] : memory.domains.length ? memory.domains : "");
  const valuesOf = (key) => (row) => [...new Set(memoriesOf(row).flatMap((memory) => valuesIn(memory, key)))];
  return SCOPE.map((key) => ({ key, title: key, valuesOf: valuesOf(key) }));
}

const figure = (id, title, key) => ({ id, title, key, cell: (row) => number(key(row)), style: "number" });

function findingsView() {
  const place = (row) => `${row.path}:${row.line}`;
  const placeLink = (row) => {
    if (row.memory !== null) return memoryLink(memories[row.memory], place(row));
    if (row.rule !== "index-overflow" || !checked.some(({ id }) => lost.has(id))) return place(row);
    return element("a", { class: "link", href: addressOf("memories", { show: "lost" }) }, place(row));
  };
  const fixes = [...Object.entries(FIX_COMMANDS), ["none", "By hand"]];
  return new Table({
    title: "Findings",
    noun: ["finding"],
    rows: data.findings,
    empty: "No findings.",
    text: (row) => [row.severity, row.rule, place(row), row.message, row.help],
    about: () => (state.rule ? withCode(`${data.rules[state.rule]} \`memlint rule ${state.rule}\` says more.`) : []),
    menus: [
      {
        key: "severity",
        title: "severity",
        valuesOf: (row) => [row.severity],
        names: new Map(SEVERITIES.map((one) => [one, one])),
      },
      { key: "rule", title: "rule", valuesOf: (row) => [row.rule] },
      { key: "fix", title: "fix", valuesOf: (row) => [row.fix ?? "none"], names: new Map(fixes) },
      ...scopeMenus((row) => (row.memory === null ? [] : [memories[row.memory]])),
    ],
    columns: [
      {
        id: "severity",
        title: "Severity",
        style: "tight",
        key: (row) => SEVERITIES.indexOf(row.severity),
        cell: (row) => dot(row.severity, row.severity),
      },
      {
        id: "rule",
        title: "Rule",
        style: "tight",
        key: (row) => row.rule,
        cell: (row) => element("code", { title: data.rules[row.rule] }, row.rule),
      },
      {
        id: "place",
        title: "Where",
        style: "path",
        key: place,
        cell: placeLink,
      },
      { id: "message", title: "Finding", style: "wide", key: (row) => row.message, cell: findingText },
    ],
  });
}

function memoriesView() {
  const problems = ({ findings, status }) => {
    const rules = findings.filter((one) => one.severity !== "info").map((one) => one.rule);
    // An age from git can make a memory stale with no finding.
    return [...new Set(status === "stale" ? [...rules, "stale"] : rules)];
  };
  const evidence = ({ drift }) => [
    ...drift.slice(0, EVIDENCE_LIMIT).map((one) => aside(driftText(one))),
    aside(drift.length > EVIDENCE_LIMIT && `and ${number(drift.length - EVIDENCE_LIMIT)} more`),
  ];
  const conditions = Object.keys(labels);
  return new Table({
    title: "Memories",
    noun: ["memory", "memories"],
    rows: checked,
    empty: "There are no memories.",
    text: (row) => [
      ...[row.name, row.path, row.description, row.owner, row.type, labels[row.condition]],
      ...[...row.domains, ...problems(row), ...row.drift.map(driftText)],
    ],
    menus: [
      {
        key: "show",
        title: "state",
        valuesOf: (row) => STATES.filter(([, , test]) => test(row)).map(([value]) => value),
        names: new Map(STATES),
      },
      ...scopeMenus((row) => [row]),
    ],
    columns: [
      {
        id: "state",
        title: "State",
        style: "tight",
        key: (row) => conditions.indexOf(row.condition),
        cell: (row) => [
          dot(row.condition, labels[row.condition]),
          aside(![row.condition, "fresh"].includes(row.status) && labels[row.status]),
        ],
      },
      {
        id: "name",
        title: "Memory",
        style: "path",
        key: (row) => row.name,
        cell: (row) => [memoryLink(row), aside(shortened(row.description, 140))],
      },
      {
        id: "problems",
        title: "To fix",
        style: "path",
        key: (row) => problems(row).length + row.drift.length || null,
        cell: (row) => [problems(row).join(", "), ...evidence(row)],
      },
      { id: "owner", title: "Owner", key: (row) => row.owner || null, cell: (row) => shortened(row.owner, 30) },
      { id: "type", title: "Type", key: (row) => row.type || null, cell: (row) => shortened(row.type, 30) },
      figure("age", "Days old", (row) => row.age),
      figure("overdue", "Days overdue", (row) => row.overdue),
      figure("dependents", "Dependents", (row) => graphs.dependencies.up[row.id].length || null),
    ],
  });
}

function duplicatesView() {
  const both = (row) => [memories[row.earlier], memories[row.later]];
  const side = (id, title) => ({
    id,
    title,
    style: "wide",
    key: (row) => memories[row[id]].name,
    cell: (row) => duplicateText(row[id]),
  });
  return new Table({
    title: "Near-duplicates",
    noun: ["pair"],
    rows: data.duplicates,
    empty: "No two memories say nearly the same.",
    text: (row) => both(row).flatMap(({ name, path }) => [name, path]),
    menus: scopeMenus(both),
    columns: [
      { id: "alike", title: "Alike", style: "tight", key: (row) => row.similarity, cell: likeness },
      side("later", "Memory"),
      side("earlier", "Closest to"),
    ],
  });
}
