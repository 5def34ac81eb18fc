/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(routine: Routine) => number | string} key
 * @property {(routine: Routine) => (Node | string)[]} cell
 * @property {boolean} [isMinor] A phone leaves it out.
 */

class TableView {
  static firstRows = 100;

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.columns = this.columnsOf(model.profile);
    this.sorted = this.columns[1];
    this.isDescending = true;
    this.mostRows = TableView.firstRows;
    this.whose = make("select", "control", new Option("Your code"), new Option("Libraries"), new Option("Both"));
    this.whose.ariaLabel = "Whose routines";
    // A recording's library time is in the user's rows too.
    if (!model.profile.isRecorded || !model.byCost.some((routine) => routine.users)) this.whose.value = "Both";
    this.whose.addEventListener("change", () => this.draw());
    this.headings = this.columns.map((column) =>
      make("th", column.isMinor ? "minor" : "", button("", column.title, () => this.sortBy(column))),
    );
    this.body = make("tbody", "");
    this.foot = make("p", "hint");
    const table = make("table", "", make("thead", "", make("tr", "", ...this.headings)), this.body);
    const tools = make("div", "tools", model.searchBox(), this.whose);
    find("#routines .view").append(tools, make("div", "rows", table), this.foot);
    model.listeners.push(() => this.draw());
  }

  /**
   * @param {Profile} profile
   * @returns {Column[]}
   */
  columnsOf(profile) {
    /** @type {Column[]} */
    const columns = [
      { title: "Routine", key: (row) => profile.names[row.id].toLowerCase(), cell: (row) => this.nameCell(row) },
      { title: "Share", key: costOf, cell: (row) => this.shareCell(row) },
      { title: "Seconds", key: costOf, cell: (row) => [costOf(row).toFixed(2)], isMinor: true },
      { title: "+Callees", key: (row) => row.total, cell: (row) => [row.total.toFixed(2)], isMinor: true },
    ];
    if (profile.routines.some((row) => row.calls)) {
      const cell = (/** @type {Routine} */ row) => [row.calls ? countText(row.calls) : ""];
      columns.push({ title: "Calls", key: (row) => row.calls ?? 0, cell, isMinor: true });
    }
    return columns;
  }

  /** @param {Routine} routine */
  nameCell(routine) {
    const notes = make("span", "hint", routine.users ? "" : ` ${routine.notes}`);
    return [this.model.link(routine.id), notes, make("div", "hint caution", routine.warning ?? "")];
  }

  /** @param {Routine} routine */
  shareCell(routine) {
    const { model } = this;
    const bar = routine.users ? model.bar(routine.own, routine.library) : model.bar(0, routine.own);
    const error = make("span", "error-bar");
    error.style.cssText = `left:${100 * (model.share(costOf(routine)) - routine.error)}%;width:${200 * routine.error}%`;
    bar.append(error);
    const margin = routine.error > 0 ? ` \u00b1${(100 * routine.error).toFixed(1)}` : "";
    return [model.percent(costOf(routine)), make("span", "hint", margin), bar];
  }

  /** @param {Column} column */
  sortBy(column) {
    this.isDescending = column === this.sorted ? !this.isDescending : column !== this.columns[0];
    this.sorted = column;
    this.draw();
  }

  rows() {
    const { key } = this.sorted;
    const whose = this.whose.value;
    const sign = this.isDescending ? -1 : 1;
    return this.model.byCost
      .filter((row) => this.model.matches(row.id))
      .filter((row) => whose === "Both" || row.users === (whose === "Your code") || row.id === this.model.chosen)
      .sort((a, b) => sign * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
  }

  draw() {
    const hadFocus = this.body.contains(document.activeElement);
    const order = this.isDescending ? "descending" : "ascending";
    this.headings.forEach((heading, i) => (heading.ariaSort = this.columns[i] === this.sorted ? order : null));
    const rows = this.rows();
    const shown = rows.filter((row, place) => place < this.mostRows || row.id === this.model.chosen);
    this.body.replaceChildren(...shown.map((row) => this.rowOf(row)));
    this.foot.replaceChildren(rows.length ? "The thin line spans one standard error each way. " : "No routine matches.");
    if (shown.length < rows.length) {
      const showAll = () => {
        this.mostRows = Infinity;
        this.draw();
      };
      this.foot.append(button("name", `Show all ${countText(rows.length)}`, showAll));
    }
    const chosen = /** @type {HTMLElement | null} */ (this.body.querySelector(".chosen button"));
    if (hadFocus) chosen?.focus();
  }

  /** @param {Routine} routine */
  rowOf(routine) {
    const cells = this.columns.map((column) => make("td", column.isMinor ? "minor" : "", ...column.cell(routine)));
    return make("tr", routine.id === this.model.chosen ? "chosen" : "", ...cells);
  }
}
