// Where the graph's boxes go. A layout is {boxes, arrows, notes} on a grid, with dependencies to the left.
// A graph is {down, up}: for each memory, those that it depends on and those that depend on it.

const WHOLE_GRAPH_ARROWS = 40;
const COLUMN_LIMIT = 9;
const STEPS_EACH_WAY = 2;
const LOOP_LIMIT = 24;

/** Each memory that `start` leads to, and in how many steps, nearest first. */
function reach(start, neighbours) {
  const steps = new Map([[start, 0]]);
  for (const [memory, distance] of steps) {
    for (const next of neighbours(memory)) if (!steps.has(next)) steps.set(next, distance + 1);
  }
  return steps;
}

/** Every memory that has an arrow, one connected group under another. Null if it has too many arrows to read. */
function wholeLayout(graph) {
  if (graph.down.flat().length > WHOLE_GRAPH_ARROWS) return null;
  const joined = (memory) => [...graph.down[memory], ...graph.up[memory]];
  const connected = [...graph.down.keys()].filter((memory) => joined(memory).length);

  const boxes = new Map();
  let top = 0;
  for (const first of connected) {
    if (boxes.has(first)) continue;
    const columns = byDepth([...reach(first, joined).keys()], graph);
    const height = Math.max(...columns.map((column) => column.length));
    columns.forEach((memories, column) => {
      const wanted = (memory) => mean(graph.down[memory].map((below) => boxes.get(below)?.row ?? top)) ?? top;
      memories.sort((one, other) => wanted(one) - wanted(other));
      let row = top - 1;
      memories.forEach((memory, at) => {
        // Level with what it depends on, as far as that leaves room for the rest of the column.
        row = Math.min(Math.max(row + 1, Math.floor(wanted(memory))), top + height - (memories.length - at));
        boxes.set(memory, { memory, column, row });
      });
    });
    top += height;
  }
  const arrows = connected.flatMap((memory) =>
    graph.down[memory].map((below) => ({ from: boxes.get(memory), to: boxes.get(below) })),
  );
  return { boxes: [...boxes.values()], arrows, notes: [] };
}

/** Columns by the longest chain under each memory. A cycle is cut where the walk meets it. */
function byDepth(memories, graph) {
  const depths = new Map();
  const columns = [];
  const depthOf = (memory) => {
    if (!depths.has(memory)) {
      depths.set(memory, -1);
      const depth = 1 + Math.max(-1, ...graph.down[memory].map(depthOf));
      depths.set(memory, depth);
      (columns[depth] ??= []).push(memory);
    }
    return depths.get(memory);
  };
  memories.forEach(depthOf);
  return columns;
}

/** One memory, and what is a few steps from it on each side. */
function nearbyLayout(graph, memory) {
  const centre = { memory, column: 0, row: 0 };
  const layout = { boxes: [centre], arrows: [], notes: [] };
  addSide(layout, centre, graph.down, -1);
  addSide(layout, centre, graph.up, 1);
  return layout;
}

function addSide(layout, centre, neighbours, direction) {
  const seen = new Set([centre.memory]);
  let inner = [centre];
  for (let step = 1; step <= STEPS_EACH_WAY; step++) {
    const column = step * direction;
    const next = [...new Set(inner.flatMap((box) => neighbours[box.memory]))].filter((memory) => !seen.has(memory));
    const top = -Math.floor(Math.min(next.length, COLUMN_LIMIT) / 2);
    const outer = next.slice(0, COLUMN_LIMIT).map((memory, at) => ({ memory, column, row: top + at }));
    for (const memory of next) seen.add(memory);
    for (const near of inner) {
      for (const far of outer.filter((box) => neighbours[near.memory].includes(box.memory))) {
        layout.arrows.push(direction < 0 ? { from: near, to: far } : { from: far, to: near });
      }
    }
    if (next.length > outer.length) {
      layout.notes.push({ text: `and ${number(next.length - outer.length)} more`, column, row: top + outer.length });
    }
    layout.boxes.push(...outer);
    inner = outer;
  }
}

/** A loop, down one column and up the other. Of a very long one, its first steps and its last. */
function loopLayout(loop) {
  const omitted = loop.length > LOOP_LIMIT ? loop.length - LOOP_LIMIT : 0;
  const half = Math.ceil((loop.length - omitted) / 2);
  const boxes = loop.toSpliced(half, omitted).map((memory, at) => {
    const [column, step] = at < half ? [0, at] : [1, 2 * half - 1 - at];
    return { memory, column, row: step * 1.5 };
  });
  const arrows = boxes.map((from, at) => ({ from, to: boxes[(at + 1) % boxes.length] }));
  if (!omitted) return { boxes, arrows, notes: [] };
  const note = { text: `then ${number(omitted)} more`, column: 0, row: half * 1.5 - 0.5 };
  return { boxes, arrows: arrows.toSpliced(half - 1, 1), notes: [note] };
}

function mean(values) {
  return values.length ? values.reduce((sum, value) => sum + value) / values.length : null;
}
