// Where the proteins of a picture go.

const LINK_LENGTH = 105;

// Steps between all proteins, shortened so that a long chain does not shrink the picture.
// Unconnected ones count as a little further than the furthest.
function stepsBetween(links, count) {
  const steps = Array.from({ length: count }, () => Array(count).fill(Infinity));
  for (const [i, j] of links) steps[i][j] = steps[j][i] = 1;
  for (let k = 0; k < count; k++)
    for (const row of steps)
      for (let j = 0; j < count; j++) row[j] = Math.min(row[j], row[k] + steps[k][j]);
  const far = Math.max(1, ...steps.flat().filter(Number.isFinite)) + 0.2;
  return steps.map((row) => row.map((step) => Math.min(step, far) ** 0.7));
}

// The centre of each box, given as [width, height]. It is stress majorisation from a spiral,
// so that the same complex always looks the same.
function layOut(links, boxes) {
  const count = boxes.length,
    steps = stepsBetween(links, count);
  const meanStep = steps.flat().reduce((sum, step) => sum + step) / count ** 2;
  const unit = Math.max(LINK_LENGTH, (48 * Math.sqrt(count)) / meanStep);
  const points = boxes.map((_, i) =>
    [Math.cos(2.4 * i), Math.sin(2.4 * i)].map((v) => 40 * v * Math.sqrt(i + 0.5)),
  );
  for (let round = 0; round < 80 && count > 1; round++)
    points.forEach((point, i) => {
      let x = 0,
        y = 0,
        total = 0;
      points.forEach((other, j) => {
        if (i === j) return;
        const dx = point[0] - other[0],
          dy = point[1] - other[1],
          weight = steps[i][j] ** -2;
        const stretch = (unit * steps[i][j]) / (Math.sqrt(dx * dx + dy * dy) || 1);
        x += weight * (other[0] + dx * stretch);
        y += weight * (other[1] + dy * stretch);
        total += weight;
      });
      points[i] = [x / total, y / total];
    });
  return separate(
    points.map(([x, y]) => [1.2 * x, 0.85 * y]),
    boxes,
  );
}

// Push boxes apart until none covers another.
function separate(points, boxes) {
  for (let round = 0, moved = true; moved && round < 300; round++) {
    moved = false;
    points.forEach((a, i) =>
      points.slice(0, i).forEach((b, j) => {
        const overlap = [0, 1].map(
          (axis) => (boxes[i][axis] + boxes[j][axis]) / 2 - Math.abs(a[axis] - b[axis]),
        );
        if (Math.min(...overlap) <= 0) return;
        const axis = overlap[0] < overlap[1] ? 0 : 1;
        const push = (a[axis] < b[axis] ? -1 : 1) * (overlap[axis] / 2 + 1);
        a[axis] += push;
        b[axis] -= push;
        moved = true;
      }),
    );
  }
  return points;
}
