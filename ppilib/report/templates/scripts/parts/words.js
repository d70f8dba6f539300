// Numbers as the page words them. Each is rounded once: either here, or before it came.

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 20 }).format;

function counted(count, noun) {
  const ending = count === 1 ? "" : noun.endsWith("x") ? "es" : "s";
  return `${grouped(count)} ${noun}${ending}`;
}

const twoDecimals = (value) => (Number.isFinite(value) ? value.toFixed(2) : "");

// All the digits that the page was given, with an exponent for the very large and very small.
function inFull(value) {
  if (!Number.isFinite(value)) return "";
  const isExtreme = value !== 0 && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e4);
  return isExtreme ? value.toExponential().replace("+", "") : grouped(value);
}

// Gives each row its numbers. A column comes as one text, which keeps the file small.
function withNumbers(rows, columns) {
  for (const [name, text] of Object.entries(columns)) {
    const values = text.split(",");
    rows.forEach((row, i) => (row[name] = Number(values[i])));
  }
  return rows;
}
