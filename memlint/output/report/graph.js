// The graph around one memory: a drawing, its legend, and lists that go all the way.

const DRAWINGS = {
  cycle: { title: "Its cycle", graph: graphs.dependencies, below: "Depends on", above: "Needed by" },
  dependencies: { title: "Dependencies", graph: graphs.dependencies, below: "Depends on", above: "Needed by" },
  links: { title: "With links", graph: graphs.links, below: "Leads to", above: "Reached from" },
};

/** A shortest loop through a memory, which comes first in it and is not repeated. */
function loopThrough(id) {
  const cycle = cycles.find(({ down }) => down[id].length);
  if (!cycle) return null;
  const stepsBack = reach(id, (other) => cycle.up[other]);
  const nearest = (one, other) => (stepsBack.get(other) < stepsBack.get(one) ? other : one);
  const members = [id];
  for (let next; (next = cycle.down[members.at(-1)].reduce(nearest)) !== id; ) members.push(next);
  return { kind: cycle.kind, members };
}

class GraphCard {
  constructor(memory) {
    this.id = memory.id;
    this.loop = loopThrough(memory.id);
    const degree = ({ up, down }) => up[memory.id].length + down[memory.id].length;
    const offered = {
      cycle: this.loop,
      dependencies: degree(graphs.dependencies),
      links: degree(graphs.links) > degree(graphs.dependencies),
    };
    this.drawings = Object.keys(DRAWINGS).filter((name) => offered[name]);
    this.buttons = this.drawings.map((name) => {
      const click = () => {
        changeState({ graph: name });
        this.update();
      };
      return element("button", { type: "button", name, click }, DRAWINGS[name].title);
    });
    this.canvas = element("div", { id: "graph", role: "group", "aria-label": "Graph" });
    this.caption = element("div", { class: "heading note muted" });
    this.lists = element("div", { class: "columns" });
    const heading = element("h2", {}, "Graph");
    const content = [element("div", { class: "viewport" }, this.canvas), this.caption, this.lists];
    this.root = element(
      "section",
      { class: "card", id: "connections" },
      element("div", { class: "heading" }, heading, element("div", { class: "switch" }, this.buttons)),
      this.drawings.length ? content : element("p", { class: "muted" }, "No dependency or link joins it to another."),
    );
  }

  update() {
    this.drawing = this.drawings.includes(state.graph) ? state.graph : this.drawings[0];
    if (!this.drawing) return;
    for (const button of this.buttons) button.ariaPressed = button.name === this.drawing;
    const { graph, below, above } = DRAWINGS[this.drawing];
    this.below = reach(this.id, (other) => graph.down[other]);
    this.above = reach(this.id, (other) => graph.up[other]);
    const item = ([id, steps]) => {
      const { condition } = memories[id];
      const mark = element("span", { class: `dot ${condition}`, role: "img", "aria-label": labels[condition] });
      return [mark, this.link(id), aside(steps > 1 && `${steps} steps`)];
    };
    const lists = [
      this.loop && longList("loop", `Its ${this.loop.kind} cycle`, this.loop.members, (id) => item([id])),
      longList("below", below, [...this.below].slice(1), item),
      longList("above", above, [...this.above].slice(1), item),
    ];
    this.lists.replaceChildren(...lists.filter(Boolean));
    this.draw();
    const [box, viewport] = [this.canvas.querySelector("[aria-current=true]"), this.canvas.parentNode];
    viewport.scrollLeft = box.offsetLeft - (viewport.clientWidth - box.offsetWidth) / 2;
  }

  link(id, label) {
    return memoryLink(memories[id], label, { graph: state.graph });
  }

  /** The layout, and what it leaves out. */
  layout() {
    if (this.drawing === "cycle") return [loopLayout(this.loop.members), "The shortest loop through it."];
    const { graph } = DRAWINGS[this.drawing];
    const whole = wholeLayout(graph);
    if (whole) return [whole, "The whole graph."];
    return [nearbyLayout(graph, this.id), "Two steps each way. The lists go all the way."];
  }

  draw() {
    if (!this.drawing) return;
    const [layout, extent] = this.layout();
    const toneOf = ({ from, to }) => {
      if (cycles.some(({ down }) => down[from.memory].includes(to.memory))) return "cyclic";
      return this.below.has(from.memory) || this.above.has(to.memory) ? "lit" : "plain";
    };
    draw(this.canvas, layout, { link: (id) => this.node(id), toneOf });

    const drawn = new Set(layout.boxes.map((box) => memories[box.memory].condition));
    const entries = Object.keys(labels).filter((tone) => drawn.has(tone));
    const legend = element(
      "ul",
      { class: "legend" },
      entries.map((tone) => element("li", { class: `dot ${tone}` }, labels[tone])),
      layout.boxes.some((box) => isCyclic(box.memory)) && element("li", { class: "ring" }, "In a cycle"),
    );
    const viewport = this.canvas.parentNode;
    const scroll = viewport.scrollWidth > viewport.clientWidth ? " Scroll sideways for the rest." : "";
    this.caption.replaceChildren(legend, element("span", {}, extent + scroll));
  }

  node(id) {
    const { name, condition } = memories[id];
    const marks = [(this.below.has(id) || this.above.has(id)) && "lit", isCyclic(id) && "cyclic"].filter(Boolean);
    const attributes = {
      class: `node dot ${condition} ${marks.join(" ")}`,
      title: `${name} (${labels[condition]})`,
      "aria-current": id === this.id,
    };
    return filled(this.link(id, element("span", {}, name)), attributes, []);
  }
}
