const PAGE_SIZE = 25;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * A list that filters, sorts and pages as the state says. Only one page of rows is ever in the document.
 *
 * A column is {id, title, key(row), cell(row), style}, and is left out while no row has a key in it.
 * A menu is {key, title, valuesOf(row), names}. `names` gives the order of its values, and what to call them.
 */
class Table {
  constructor({ title, noun, rows, columns, menus, text, empty, about = () => [] }) {
    Object.assign(this, { noun, rows, columns, text, empty, about });
    this.menus = menus.map((menu) => this.withSelect(menu)).filter(({ values }) => values.length);
    this.search = element("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": `Search ${title.toLowerCase()}`,
      autocomplete: "off",
      input: () => this.change({ q: this.search.value || undefined }),
    });
    // A button that became `disabled` or hidden would drop the keyboard's focus, so these never do.
    const button = (name, label, click) => element("button", { type: "button", class: name, click }, label);
    const keys = ["q", ...SCOPE, ...menus.map(({ key }) => key)];
    this.clear = button("clear", "Show all", () => this.change(Object.fromEntries(keys.map((key) => [key]))));
    this.previous = button("previous", "Previous", () => this.turnTo(this.page - 1));
    this.next = button("next", "Next", () => this.turnTo(this.page + 1));
    this.headers = columns.map(({ id, title, style = "" }) => {
      const sort = () => this.change({ sort: state.sort === id ? `-${id}` : id });
      return element("th", { scope: "col", class: style }, button(`by-${id}`, title, sort));
    });
    this.status = element("span", { class: "muted", role: "status" });
    this.intro = element("p", { class: "about" });
    this.body = element("tbody");
    const head = element("thead", {}, element("tr", {}, this.headers));
    this.table = element("table", { "aria-label": title }, head, this.body);
    this.pager = element("div", { class: "pager" }, element("span", { class: "muted" }), this.previous, this.next);
    const controls = [this.search, ...this.menus.map(({ select }) => select), this.clear];
    this.root = element(
      "section",
      { class: "card" },
      element("div", { class: "heading" }, element("h2", {}, title), this.status),
      rows.length && element("div", { class: "controls" }, controls),
      this.intro,
      element("div", { class: "scroller" }, this.table),
      this.pager,
    );
  }

  /** A menu offers the values that rows have, and the one in the address. With nothing to choose it has none. */
  withSelect(menu) {
    const { key, title, valuesOf, names } = menu;
    const present = new Set(this.rows.flatMap(valuesOf));
    const ordered = names ? [...names.keys()].filter((one) => present.has(one)) : [...present].sort(collator.compare);
    const values = [...new Set([...(present.size > 1 ? ordered : []), ...[state[key] ?? []].flat()])];
    const change = () => this.change({ [key]: values[select.selectedIndex - 1] });
    const options = [element("option", {}, `Any ${title}`), ...values.map(() => element("option"))];
    const select = element("select", { name: key, "aria-label": title, autocomplete: "off", change }, options);
    return { ...menu, values, select };
  }

  change(values) {
    changeState({ page: undefined, ...values });
    this.update();
  }

  turnTo(page) {
    if (page < 1 || page > this.pages) return;
    this.change({ page: page > 1 ? page : undefined });
    scrollTo(0, 0);
  }

  update() {
    const { matching, counts } = this.filter();
    this.menus.forEach((menu, at) => this.updateMenu(menu, counts[at]));
    if (this.search.value !== (state.q ?? "")) this.search.value = state.q ?? "";
    const isFiltered = Boolean(state.q) || this.menus.some(({ key }) => state[key] !== undefined);
    this.clear.ariaDisabled = !isFiltered;

    const all = counted(this.rows.length, ...this.noun);
    this.status.textContent = isFiltered ? `${number(matching.length)} of ${all}` : all;
    const nothing = this.rows.length ? `No ${this.noun[0]} matches${state.q ? ` “${state.q}”` : ""}.` : this.empty;
    this.intro.replaceChildren(...(matching.length ? this.about() : [nothing]));
    this.showPage(this.sorted(matching));
  }

  /** The rows that pass, and for each menu how many each of its values would give. */
  filter() {
    const words = (state.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const counts = this.menus.map(() => new Map());
    const matching = this.rows.filter((row) => {
      const text = words.length ? this.text(row).join(" ").toLowerCase() : "";
      if (!words.every((word) => text.includes(word))) return false;
      const failed = this.menus.filter(({ key, valuesOf }) => !passes(valuesOf(row), state[key]));
      this.menus.forEach((menu, at) => {
        if (failed.some((other) => other !== menu)) return;
        for (const value of menu.valuesOf(row)) counts[at].set(value, (counts[at].get(value) ?? 0) + 1);
      });
      return failed.length === 0;
    });
    return { matching, counts };
  }

  updateMenu({ key, title, names, values, select }, counts) {
    [...select.options].slice(1).forEach((option, at) => {
      const name = names?.get(values[at]) ?? (shortened(values[at], 40) || `No ${title}`);
      option.textContent = `${name} (${number(counts.get(values[at]) ?? 0)})`;
    });
    select.selectedIndex = values.indexOf(state[key]) + 1;
    select.classList.toggle("set", select.selectedIndex > 0);
  }

  sorted(rows) {
    const sign = state.sort?.startsWith("-") ? -1 : 1;
    const column = this.columns.find(({ id }) => id === state.sort?.replace("-", ""));
    this.headers.forEach((header, at) => {
      header.ariaSort = this.columns[at] !== column ? null : sign === 1 ? "ascending" : "descending";
    });
    if (!column) return rows;
    return rows.toSorted((one, other) => {
      const [first, second] = [column.key(one), column.key(other)];
      // A row without a value goes last either way.
      if (first === null || second === null) return (first === null) - (second === null);
      return sign * (typeof first === "number" ? first - second : collator.compare(first, second));
    });
  }

  showPage(rows) {
    this.pages = Math.max(Math.ceil(rows.length / PAGE_SIZE), 1);
    this.page = Math.min(Math.max(parseInt(state.page) || 1, 1), this.pages);
    const start = (this.page - 1) * PAGE_SIZE;
    const shown = rows.slice(start, start + PAGE_SIZE);
    const columns = this.columns.filter(({ key }) => rows.some((row) => key(row) !== null));
    this.headers.forEach((header, at) => (header.hidden = !columns.includes(this.columns[at])));
    const line = (row) =>
      columns.map(({ title, key, cell = key, style = "" }) =>
        element("td", { class: style, "data-title": title }, key(row) !== null && cell(row)),
      );
    this.body.replaceChildren(...shown.map((row) => element("tr", {}, line(row))));
    this.table.hidden = rows.length === 0;
    this.pager.hidden = this.pages === 1;
    this.pager.firstChild.textContent = `${number(start + 1)}–${number(start + shown.length)} of ${number(rows.length)}`;
    this.previous.ariaDisabled = this.page === 1;
    this.next.ariaDisabled = this.page === this.pages;
  }
}

const passes = (values, wanted) => wanted === undefined || values.includes(wanted);
