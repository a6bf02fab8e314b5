const LIST_LIMIT = 12;
const SUGGESTION_LIMIT = 20;

/** The dependency graph, and the panel about the memory chosen in it. A memory is its position in `memories`. */
class Explorer {
  constructor({ memories, dependencies, links }) {
    this.memories = memories;
    this.graphs = { dependencies: this.graphOf(dependencies), links: this.graphOf([...dependencies, ...links]) };
    this.canvas = document.getElementById("graph");
    this.panel = document.getElementById("chosen");
    this.withLinks = document.getElementById("with-links");
    this.withLinks.checked = dependencies.length === 0;
    this.withLinks.parentNode.hidden = links.length === 0;
    this.withLinks.addEventListener("change", () => this.choose(this.chosen));
    this.listenToSearch(document.getElementById("find"));
    addEventListener("resize", () => this.drawGraph());
    this.choose(this.mostConnected());
  }

  get graph() {
    return this.withLinks.checked ? this.graphs.links : this.graphs.dependencies;
  }

  graphOf(edges) {
    const [down, up] = [this.memories.map(() => new Set()), this.memories.map(() => new Set())];
    for (const [source, target] of edges) {
      down[source].add(target);
      up[target].add(source);
    }
    return { down: down.map((set) => [...set]), up: up.map((set) => [...set]) };
  }

  /** Where to begin: the memory that most rests on, and a stale one before any other. */
  mostConnected() {
    const { up, down } = this.graph;
    const weight = (memory) =>
      up[memory].length * (this.memories[memory].status === "stale" ? 100 : 2) + down[memory].length;
    return [...up.keys()].reduce((best, memory) => (weight(memory) > weight(best) ? memory : best));
  }

  listenToSearch(input) {
    const matching = () => {
      const wanted = input.value.trim().toLowerCase();
      return this.memories.filter(({ name, path }) => `${name} ${path}`.toLowerCase().includes(wanted));
    };
    const suggest = () => {
      const some = matching().slice(0, SUGGESTION_LIMIT);
      input.list.replaceChildren(...some.map(({ name, path }) => element("option", { value: path || name }, name)));
    };
    input.addEventListener("focus", suggest);
    input.addEventListener("input", suggest);
    input.addEventListener("change", () => {
      const found = matching();
      const best = found.find(({ name, path }) => [name, path].includes(input.value.trim())) ?? found[0];
      if (input.value && best) this.choose(this.memories.indexOf(best));
    });
  }

  /** A memory's name, for use anywhere on the page. It leads here. */
  link(memory, label = this.memories[memory].name) {
    const click = () => {
      this.choose(memory);
      document.getElementById("dependencies").scrollIntoView({ block: "nearest" });
      this.panel.focus({ preventScroll: true });
    };
    return element("button", { type: "button", class: "link", click }, label);
  }

  choose(memory) {
    const { up, down } = this.graph;
    this.chosen = memory;
    this.below = reach(memory, (other) => down[other]);
    this.above = reach(memory, (other) => up[other]);
    this.describe();
    this.drawGraph();
    const [box, viewport] = [this.canvas.querySelector("[aria-current=true]"), this.canvas.parentNode];
    viewport.scrollTo(
      box.offsetLeft - (viewport.clientWidth - box.offsetWidth) / 2,
      box.offsetTop - viewport.clientHeight / 2,
    );
  }

  drawGraph() {
    const whole = wholeLayout(this.graph);
    const isInWhole = whole?.boxes.some((box) => box.memory === this.chosen);
    draw(this.canvas, isInWhole ? whole : nearbyLayout(this.graph, this.chosen), {
      button: (memory) => this.node(memory),
      isLit: ({ from, to }) => this.below.has(from.memory) || this.above.has(to.memory),
    });
  }

  node(memory) {
    const { name, status } = this.memories[memory];
    const lit = this.below.has(memory) || this.above.has(memory) ? "lit" : "";
    const click = () => {
      this.choose(memory);
      this.canvas.querySelector("[aria-current=true]").focus();
    };
    const attributes = { title: `${name} (${status})`, "aria-current": memory === this.chosen, click };
    const label = element("span", {}, name);
    return element("button", { type: "button", class: `node dot ${status} ${lit}`, ...attributes }, label);
  }

  describe() {
    const { name, path, description, status, age, owner } = this.memories[this.chosen];
    const facts = [age === null ? "" : `${counted(age, "day")} old`, owner].filter(Boolean);
    const [below, above] = this.withLinks.checked ? ["Leads to", "Reached from"] : ["Rests on", "Rests on it"];
    this.panel.replaceChildren(
      element("h3", {}, name),
      element("code", { class: "muted" }, path),
      element("p", {}, ...withCode(description)),
      element("p", { class: "muted" }, dot(status), ...facts.map((fact) => ` · ${fact}`)),
      this.list("below", below, this.below),
      this.list("above", above, this.above),
    );
  }

  list(id, title, reached, limit = LIST_LIMIT) {
    const others = [...reached].slice(1);
    const items = others.slice(0, limit).map(([memory, steps]) => {
      const distance = aside(steps > 1 && `${steps} steps`);
      return element("li", {}, dot(this.memories[memory].status, ""), this.link(memory), distance);
    });
    const showMore = () => {
      const longer = this.list(id, title, reached, limit * 4);
      block.replaceWith(longer);
      longer.querySelectorAll("li button")[limit].focus();
    };
    const rest = others.length - items.length;
    const block = element(
      "div",
      { id },
      element("h4", {}, `${title} (${number(others.length)})`),
      element("ul", {}, ...items),
      rest && element("button", { type: "button", class: "muted", click: showMore }, `and ${number(rest)} more…`),
    );
    return block;
  }
}
