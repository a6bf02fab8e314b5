// Puts the data into the graph and the three tables.

const SEVERITIES = ["error", "warning", "info"];
const STATUSES = ["stale", "due", "unknown", "fresh", "never"];

const data = JSON.parse(document.getElementById("data").textContent);
const { memories } = data;
const explorer = memories.length ? new Explorer(data) : null;
document.getElementById("dependencies").hidden = !explorer;

const everything = () => true;
const choicesOf = (rows, field, values) =>
  values.flatMap((value) => {
    const test = (row) => row[field] === value;
    return rows.some(test) ? [[value, test]] : [];
  });

function findingsTable(rows) {
  const rules = [...new Set(rows.map((row) => row.rule))].sort();
  const place = (row) => `${row.path}:${row.line}`;
  return new Table("findings", {
    rows,
    empty: "No findings.",
    text: (row) => [row.severity, row.rule, place(row), row.message, row.help],
    menus: [
      { label: "Severity", choices: [["Any severity", everything], ...choicesOf(rows, "severity", SEVERITIES)] },
      { label: "Rule", choices: [["Any rule", everything], ...choicesOf(rows, "rule", rules)] },
    ],
    columns: [
      {
        title: "Severity",
        style: "tight",
        key: (row) => SEVERITIES.indexOf(row.severity),
        cell: (row) => dot(row.severity),
      },
      {
        title: "Rule",
        style: "tight",
        key: (row) => row.rule,
        cell: (row) => element("code", { title: data.rules[row.rule] }, row.rule),
      },
      {
        title: "Where",
        style: "path",
        key: place,
        cell: (row) => (row.memory === null ? place(row) : explorer.link(row.memory, place(row))),
      },
      {
        title: "Finding",
        style: "wide",
        key: (row) => row.message,
        cell: (row) => [...withCode(row.message), aside(row.help)],
      },
    ],
  });
}

function staleTable(rows) {
  const dependents = (row) => explorer.graphs.dependencies.up[row.memory].length;
  const drift = (row) => row.drift.length > 0 && `Cites changed code: ${row.drift.join(", ")}`;
  const needsVerifying = (row) => !["fresh", "never"].includes(row.status) || drift(row);
  const figure = (title, key, cell = (row) => (key(row) === null ? "–" : number(key(row)))) =>
    ({ title, key, cell, style: "number" });
  const statuses = choicesOf(rows, "status", STATUSES);
  const choices = [["Needs verifying", needsVerifying], ...statuses, ["Every memory", everything]];
  return new Table("stale", {
    rows,
    empty: "Nothing needs verifying.",
    text: (row) => [row.name, row.path, row.description, row.status, row.owner, row.type, ...row.domains, ...row.drift],
    menus: [{ label: "Status", choices }],
    columns: [
      { title: "Status", style: "tight", key: (row) => STATUSES.indexOf(row.status), cell: (row) => dot(row.status) },
      {
        title: "Memory",
        style: "wide",
        key: (row) => row.name,
        cell: (row) => [explorer.link(row.memory), aside(row.description), aside(drift(row))],
      },
      { title: "Owner", key: (row) => row.owner || null },
      { title: "Type", key: (row) => row.type || null },
      figure("Days old", (row) => row.age, (row) => (row.age === null ? "–" : [number(row.age), aside(row.basis)])),
      figure("Days overdue", (row) => row.overdue),
      figure("Direct dependents", dependents),
    ],
  });
}

function duplicatesTable(rows) {
  const side = (title, field) => ({
    title,
    style: "wide",
    key: (row) => memories[row[field]].name,
    cell: (row) => [explorer.link(row[field]), aside(memories[row[field]].path)],
  });
  return new Table("duplicates", {
    rows,
    empty: "No two memories say nearly the same.",
    text: (row) => [memories[row.earlier], memories[row.later]].flatMap(({ name, path }) => [name, path]),
    columns: [
      {
        title: "Alike",
        style: "tight",
        key: (row) => row.similarity,
        cell: (row) => `${Math.floor(row.similarity * 100)}%`,
      },
      side("Memory", "later"),
      side("Closest to", "earlier"),
    ],
  });
}

const findings = findingsTable(data.findings);
const stale = staleTable(memories.slice(0, data.total).map((row, memory) => ({ ...row, memory })));
const duplicates = duplicatesTable(data.duplicates);

// Choosing an owner, a domain or a type under Health limits all three tables to it.
const groups = document.querySelectorAll(".groups button");
const banner = document.getElementById("scope");

function limitTables(chosen) {
  for (const group of groups) group.ariaPressed = group === chosen;
  const { facet, value } = chosen?.dataset ?? {};
  const valuesOf = (row) => (facet !== "domain" ? [row[facet]] : row.domains.length ? row.domains : [""]);
  const has = (memory) => memory !== null && valuesOf(memories[memory]).includes(value);
  findings.limitTo(chosen && ((row) => has(row.memory)));
  stale.limitTo(chosen && ((row) => has(row.memory)));
  duplicates.limitTo(chosen && ((row) => has(row.earlier) || has(row.later)));
  banner.hidden = !chosen;
  const trait = value ? `${facet} “${value}”` : `no ${facet}`;
  banner.firstElementChild.textContent = `The tables show memories with ${trait}`;
}

for (const group of groups) {
  group.addEventListener("click", () => limitTables(group.ariaPressed === "true" ? null : group));
}
banner.querySelector("button").addEventListener("click", () => limitTables(null));
