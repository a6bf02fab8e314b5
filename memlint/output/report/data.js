// The report's data, and what the views look up in it. A memory's `id` is its position in `memories`.

const data = JSON.parse(document.getElementById("data").textContent);
const { labels } = data;
const memories = data.memories.map((memory, id) => ({ ...memory, id, findings: [], duplicates: [] }));
const checked = memories.slice(0, data.checked);
const lost = new Set(data.lost);

for (const finding of data.findings) memories[finding.memory]?.findings.push(finding);
for (const pair of data.duplicates) for (const id of [pair.earlier, pair.later]) memories[id].duplicates.push(pair);

function graphOf(edges) {
  const [down, up] = [memories.map(() => new Set()), memories.map(() => new Set())];
  for (const [source, target] of edges) {
    down[source].add(target);
    up[target].add(source);
  }
  return { down: down.map((set) => [...set]), up: up.map((set) => [...set]) };
}

const graphs = {
  dependencies: graphOf(data.edges.dependencies),
  links: graphOf([...data.edges.dependencies, ...data.edges.links]),
};
// By kind of edge, the part of the graph that lies on cycles.
const cycles = Object.entries(data.edges.cyclic).map(([kind, edges]) => ({ kind, ...graphOf(edges) }));
const isCyclic = (id) => cycles.some(({ down }) => down[id].length > 0);
