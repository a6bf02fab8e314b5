const PAGE_SIZE = 10;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * A table that filters, sorts and pages. Only one page of rows is ever in the document.
 *
 * A column is {title, key(row), cell(row), style}, and a menu is {label, choices: [[name, test(row)]]}.
 */
class Table {
  constructor(id, { rows, columns, menus = [], text, empty }) {
    Object.assign(this, { rows, columns, text, empty });
    this.section = document.getElementById(id);
    this.search = this.section.querySelector("input");
    this.search.addEventListener("input", () => this.refresh());
    this.tests = menus.map((menu) => this.addMenu(menu));
    this.section.querySelector("thead").append(element("tr", {}, ...columns.map((column) => this.header(column))));
    this.section.querySelector(".previous").addEventListener("click", () => this.turnTo(this.page - 1));
    this.section.querySelector(".next").addEventListener("click", () => this.turnTo(this.page + 1));
    this.section.querySelector(".controls").hidden = rows.length === 0;
    this.limitTo(null);
  }

  addMenu({ label, choices }) {
    const options = choices.map(([name]) => element("option", {}, name));
    const select = element("select", { "aria-label": label, change: () => this.refresh() }, ...options);
    this.search.before(select);
    return (row) => choices[select.selectedIndex][1](row);
  }

  header(column) {
    const button = element("button", { type: "button", click: () => this.sortBy(column, cell) }, column.title);
    const cell = element("th", { scope: "col", class: column.style ?? "" }, button);
    return cell;
  }

  sortBy({ key }, header) {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentNode.children) other.ariaSort = null;
    header.ariaSort = sign === 1 ? "ascending" : "descending";
    this.rows = this.rows.toSorted((one, other) => {
      const [first, second] = [key(one), key(other)];
      // A row without a value goes last either way.
      if (first === null || second === null) return (first === null) - (second === null);
      return sign * (typeof first === "number" ? first - second : collator.compare(first, second));
    });
    this.refresh();
  }

  limitTo(scope) {
    this.scope = scope;
    this.refresh();
  }

  refresh() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const tests = [...this.tests];
    if (this.scope) tests.push(this.scope);
    if (words.length) {
      tests.push((row) => {
        const text = this.text(row).join(" ").toLowerCase();
        return words.every((word) => text.includes(word));
      });
    }
    this.isFiltered = Boolean(this.scope || words.length || this.section.querySelector("option + :checked"));
    this.matching = this.rows.filter((row) => tests.every((test) => test(row)));
    this.turnTo(0);
  }

  turnTo(page) {
    const total = this.matching.length;
    const last = Math.max(Math.ceil(total / PAGE_SIZE) - 1, 0);
    this.page = Math.min(Math.max(page, 0), last);
    const start = this.page * PAGE_SIZE;
    const rows = this.matching.slice(start, start + PAGE_SIZE);
    this.section.querySelector("tbody").replaceChildren(...rows.map((row) => this.line(row)));
    this.section.querySelector(".scroller").hidden = total === 0;

    const range = `${number(start + 1)}–${number(start + rows.length)} of ${number(total)}`;
    const nothing = this.isFiltered ? "Nothing matches." : this.empty;
    this.section.querySelector("[role=status]").textContent = total ? range : nothing;
    for (const [name, end] of [[".previous", 0], [".next", last]]) {
      // A button that is `disabled` would drop the keyboard's focus.
      Object.assign(this.section.querySelector(name), { hidden: last === 0, ariaDisabled: this.page === end });
    }
  }

  line(row) {
    const cells = this.columns.map(({ title, key, cell = key, style = "" }) =>
      element("td", { class: style, "data-title": title }, ...[cell(row)].flat()),
    );
    return element("tr", {}, ...cells);
  }
}
