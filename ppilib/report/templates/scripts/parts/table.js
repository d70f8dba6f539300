// Tables that sort. A column is { title, value, cell, kind, largestFirst }: `value` gives what an
// item sorts by, `cell` what it shows, and `kind` is the class of its cells.

const FIRST_ROWS = 20;

const alphabetical = new Intl.Collator("en", { numeric: true }).compare;
const isMissing = (value) => value === null || value === undefined || Number.isNaN(value);

// Missing values come last in either direction, and ties keep the given order.
function sorted(items, value, direction) {
  const sign = direction === "ascending" ? 1 : -1;
  const compare = (a, b) => (typeof a === "string" ? alphabetical(a, b) : a - b);
  const order = ([a], [b]) =>
    isMissing(a) || isMissing(b) ? isMissing(a) - isMissing(b) : sign * compare(a, b);
  return items
    .map((item) => [value(item), item])
    .sort(order)
    .map(([, item]) => item);
}

// The head of a table. A click on a title hands the sorted items to `onSort`.
function sortingHead(columns, items, onSort) {
  const headers = columns.map(({ title, value, kind = "", largestFirst }) => {
    const header = element("th", { className: kind }, value ? element("button", {}, title) : title);
    if (value)
      header.onclick = () => {
        const reversed = { ascending: "descending", descending: "ascending" }[header.ariaSort];
        const direction = reversed ?? (largestFirst ? "descending" : "ascending");
        for (const other of headers) other.ariaSort = other === header ? direction : null;
        onSort(sorted(items, value, direction));
      };
    return header;
  });
  return element("thead", {}, element("tr", {}, headers));
}

function tableRow(columns, item) {
  const cells = columns.map(({ title, value, cell = value, kind = "" }) => {
    const node = element("td", { className: kind }, cell(item));
    node.dataset.title = title;
    return node;
  });
  return element("tr", {}, cells);
}

// A table whose first column stays in view while the rest scrolls sideways. On screen, a long one
// shows its first rows until the reader asks for all.
function sortableTable(columns, items, limit = FIRST_ROWS) {
  const present = columns.filter(Boolean),
    body = element("tbody");
  const rows = new Map(items.map((item) => [item, tableRow(present, item)]));
  const arrange = (order) => {
    fill(
      body,
      order.map((item, i) =>
        Object.assign(rows.get(item), { className: i < limit ? "" : "on-paper" }),
      ),
    );
    frame.scrollTop = 0;
  };
  const table = element("table", {}, sortingHead(present, items, arrange), body);
  const frame = element("div", { className: "sheet" }, table);
  const showAll = ({ target }) => {
    limit = Infinity;
    for (const row of body.rows) row.className = "";
    target.remove();
  };
  arrange(items);
  return [frame, items.length > limit && action(`Show all ${grouped(items.length)}`, showAll)];
}

function numberColumn(title, value, { format = inFull, largestFirst = true } = {}) {
  return { title, value, cell: (item) => format(value(item)), kind: "number", largestFirst };
}
