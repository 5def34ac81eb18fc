/** The chosen routine: its time, its source, its callers and its callees. */
class RoutineView {
  static mostCalls = 12;

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.title = find("#routine h2");
    this.title.tabIndex = -1;
    this.view = find("#routine .view");
    model.listeners.push(() => this.draw());
  }

  draw() {
    const { profile, chosen, byCost } = this.model;
    const hadFocus = this.view.contains(document.activeElement);
    if (chosen < 0) {
      this.view.replaceChildren(hint("No routine has any time or calls."));
      return;
    }
    const namesakes = byCost.filter((routine) => routine.id === chosen);
    const estimate = profile.isRecorded ? "" : " (time is an estimate)";
    this.title.textContent = profile.names[chosen];
    this.view.replaceChildren(
      ...namesakes.map((routine) => this.summaryOf(routine)),
      namesakes.length > 1 ? hint("Several routines have this name. What follows is of them all.") : "",
      make("h3", "", "Source"),
      this.source(namesakes[0]),
      make("h3", "", `Callers${estimate}`),
      this.calls("to", "from", "None is known."),
      make("h3", "", `Callees${estimate}`),
      this.calls("from", "to", "None was seen."),
    );
    const hottest = /** @type {HTMLElement | null} */ (this.view.querySelector(".hottest"));
    if (hottest) find(".source").scrollTop = hottest.offsetTop - find(".source").clientHeight / 2;
    if (hadFocus) this.title.focus();
  }

  /** @param {Routine} routine */
  summaryOf(routine) {
    const parts = [`${secondsText(routine.own)} of its own`];
    if (routine.library > 0) parts.push(`${secondsText(routine.library)} in libraries`);
    parts.push(`${secondsText(routine.total)} with callees`);
    if (routine.calls) parts.push(callsText(routine.calls));
    const notes = make("span", "hint", ` ${routine.notes}`);
    return make("p", "", `${parts.join(", ")}.`, notes, make("span", "hint caution", ` ${routine.warning ?? ""}`));
  }

  /**
   * @param {"from" | "to"} near The chosen routine's end of a call.
   * @param {"from" | "to"} far
   * @param {string} ifNone
   */
  calls(near, far, ifNone) {
    const { model } = this;
    const calls = model.profile.calls.filter((call) => call[near] === model.chosen);
    const items = calls.slice(0, RoutineView.mostCalls).map((call) => {
      const count = make("span", "hint", call.count ? ` ${callsText(call.count)}` : "");
      const isLibrary = model.byCost.some((routine) => routine.id === call.to && !routine.users);
      const bar = isLibrary ? model.bar(0, call.seconds) : model.bar(call.seconds, 0);
      return make("li", "", make("span", "", model.link(call[far]), count), bar, make("span", "", secondsText(call.seconds)));
    });
    if (calls.length > items.length) items.push(make("li", "hint", `and ${calls.length - items.length} more`, make("span", "")));
    return items.length > 0 ? make("ul", "bars", ...items) : hint(ifNone);
  }

  /** @param {Routine | undefined} routine */
  whyNoSource(routine) {
    if (!routine) return "It has no row of its own here.";
    if (!routine.users) return "It is not your code. Choose one of its callers.";
    if (costOf(routine) === 0) return "No sample fell on its own lines. Choose one of its callees.";
    if (this.model.profile.lines.length > 0) return "No sample fell on a known line of it.";
    return "No line of it is known. Compile it with -g, and run it again.";
  }

  /** @param {Routine | undefined} routine */
  source(routine) {
    const { profile, chosen } = this.model;
    const lines = profile.lines.filter(
      (line) => line.hosts.includes(chosen) || line.called.some((called) => called.id === chosen),
    );
    if (lines.length === 0) return hint(this.whyNoSource(routine));
    const [hottest] = lines;
    // The file of the hottest line comes first.
    const order = (/** @type {Line} */ line) => (line.file === hottest.file ? -1 : line.file);
    lines.sort((a, b) => order(a) - order(b) || a.number - b.number);
    const table = make("table", "");
    lines.forEach((line, i) => {
      const isNewFile = line.file !== lines[i - 1]?.file;
      if (isNewFile) {
        const cell = make("td", "", profile.files[line.file]);
        cell.colSpan = 4;
        table.append(make("tr", "file", cell));
      }
      const row = this.lineOf(line, hottest.seconds);
      row.classList.toggle("hottest", line === hottest);
      row.classList.toggle("gap", !isNewFile && line.number > lines[i - 1].number + 1);
      table.append(row);
    });
    const scroller = make("div", "source", table);
    scroller.tabIndex = 0;
    const hasText = lines.some((line) => line.text);
    const note = hasText ? "" : " Their text was left out with --no-source, or its file was changed or not found.";
    return make("div", "", scroller, hint(`Only lines with samples are shown.${note}`));
  }

  /**
   * @param {Line} line
   * @param {number} most The seconds of a full bar.
   */
  lineOf(line, most) {
    const { model } = this;
    const text = make("td", "", make("code", "", line.text));
    for (const { id, seconds } of line.called) text.append(make("div", "hint", `${secondsText(seconds)} in `, model.link(id)));
    if (line.hosts.length > 1) text.append(make("div", "hint", `inlined in ${line.hosts.length} routines; the time is of all`));
    const bar = make("span", "track", fill("users", (line.seconds - line.library) / most), fill("library", line.library / most));
    const number = make("td", "", make("code", "", String(line.number)));
    return make("tr", "", number, text, make("td", "", model.percent(line.seconds)), make("td", "minor", bar));
  }
}
