// A page with a list on one side, and the details of the chosen item on the other.

const STEPS = {
  ArrowDown: 1,
  ArrowRight: 1,
  ArrowUp: -1,
  ArrowLeft: -1,
  Home: -Infinity,
  End: Infinity,
};

// A row that shows fewer pixels than this counts as out of view.
const VISIBLE_PART = 20;

class List {
  // Each item has an `id` for the address. `describe` gives the elements of its details.
  constructor({ page, noun, items, columns, describe }) {
    Object.assign(this, { page, noun, items, describe, order: items, visible: items });
    this.part = (name) => byId(page).querySelector(`.${name}`);
    const present = columns.filter(Boolean);
    this.rows = new Map(items.map((item) => [item, this.makeRow(present, item)]));
    this.body = element("tbody");
    const head = sortingHead(present, items, (order) => {
      this.order = order;
      this.arrange();
    });
    fill(this.part("items"), head, this.body);
    this.narrow(() => true);
  }

  makeRow(columns, item) {
    const row = tableRow(columns, item);
    row.tabIndex = -1;
    row.onclick = () => this.choose(item);
    row.onkeydown = (event) => this.press(event, item);
    return row;
  }

  // Keeps the items for which `test` is true, or gives a text that says why they match.
  // `filters` holds what the controls say, to tell the reader of a printed page.
  narrow(test, filters = {}) {
    const active = Object.entries(filters).filter(([, value]) => value);
    const description = active.map(([name, value]) => `the ${name} “${value}”`).join(" and ");
    this.kept = new Set();
    for (const [item, row] of this.rows) {
      const result = test(item),
        why = typeof result === "string" ? result : "";
      if (result) this.kept.add(item);
      if (result && (why || row.querySelector("mark"))) {
        row.querySelector("mark")?.remove();
        if (why) row.querySelector(".wide").append(element("mark", {}, why));
      }
    }
    const all = counted(this.items.length, this.noun);
    const count = description ? `${grouped(this.kept.size)} of ${all}` : all;
    const filtered = element("span", { className: "on-paper" }, `, filtered by ${description}`);
    fill(this.part("count"), count, description && filtered);
    this.arrange();
  }

  arrange() {
    this.visible = this.order.filter((item) => this.kept.has(item));
    fill(
      this.body,
      this.visible.map((item) => this.rows.get(item)),
    );
    this.part("scroll").scrollTop = 0;
  }

  // Calls `apply` whenever a control changes, and then shows an item that is still listed.
  filterBy(apply) {
    this.applyFilter = apply;
    this.part("tools").oninput = () => this.refilter();
  }

  refilter() {
    this.applyFilter();
    this.show(this.kept.has(this.current) ? this.current : this.visible[0]);
  }

  clearFilter() {
    for (const control of this.part("tools").querySelectorAll("input, select")) control.value = "";
    this.applyFilter();
  }

  // Follows an address. Without an id, the page stays as it was left.
  open(id) {
    if (!id) return this.show(this.current ?? this.visible[0]);
    const item = this.items.find((each) => each.id === id);
    if (!item) {
      this.select(undefined);
      const text = `This report has no ${this.noun} “${id}”. Choose one from the list.`;
      return fill(this.part("detail"), element("p", { className: "note" }, text));
    }
    if (!this.kept.has(item)) this.clearFilter();
    this.show(item);
    this.revealRow();
    this.revealDetail();
  }

  choose(item) {
    visit(addressOf(this.page, item.id));
  }

  show(item) {
    this.select(item);
    const nothing = element("p", { className: "soft" }, `No ${this.noun} matches.`);
    fill(this.part("detail"), item ? this.describe(item) : nothing);
    replaceAddress(this.page, item?.id);
  }

  // One row is a Tab stop, and the arrow keys reach the others.
  select(item) {
    if (this.stop) Object.assign(this.stop, { tabIndex: -1, ariaCurrent: null });
    this.current = item;
    this.stop = this.rows.get(item ?? this.visible[0]);
    if (this.stop) Object.assign(this.stop, { tabIndex: 0, ariaCurrent: item ? "true" : null });
  }

  // Scrolls the list alone, and only if the chosen row is out of its view.
  revealRow() {
    const [row, frame] = [this.stop, this.part("scroll")].map((node) =>
      node.getBoundingClientRect(),
    );
    if (row.top < frame.top || row.top > Math.min(frame.bottom, innerHeight) - VISIBLE_PART)
      this.part("scroll").scrollTop += row.top - frame.top - frame.height / 4;
  }

  // In a narrow window the details lie below the list.
  revealDetail() {
    const { top } = this.part("detail").getBoundingClientRect();
    if (top < 0 || top > 0.6 * innerHeight) this.part("detail").scrollIntoView();
  }

  press(event, item) {
    if (event.key === "Enter") return this.choose(item);
    if (!Object.hasOwn(STEPS, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const wanted = this.visible.indexOf(item) + STEPS[event.key];
    const next = this.visible[Math.max(0, Math.min(wanted, this.visible.length - 1))];
    this.show(next);
    this.rows.get(next).focus({ preventScroll: true });
    this.rows.get(next).scrollIntoView({ block: "nearest" });
  }
}

// The column of a list that names an item, with one line about it that paper shows whole.
function nameColumn(title, name, about) {
  const cell = (item) => [element("b", {}, name(item)), about && element("small", {}, about(item))];
  return { title, value: name, cell, kind: "wide" };
}

const rankColumn = {
  title: "No.",
  value: ({ number }) => number,
  cell: ({ number }) => `${number}`,
  kind: "rank",
};

const badgeColumn = (title, value) => ({
  title,
  value,
  cell: (item) => badge(value(item)),
  kind: "word",
});

// Makes the list when its page is first opened, so that a large report opens quickly.
function listPage(page, makeList) {
  let list;
  if (byId(page)?.querySelector(".list")) pages.set(page, (id) => (list ??= makeList()).open(id));
}
