// Turns a layout into links, with arrows in an SVG behind them.

const BOX = { height: 36, minWidth: 118, maxWidth: 240 };
const GAP = { across: 40, down: 10 };
// A later one lies on top.
const ARROW_TONES = ["plain", "lit", "cyclic"];

function draw(canvas, { boxes, arrows, notes }, { link, toneOf }) {
  const cells = [...boxes, ...notes];
  const [left, columns] = extent(cells.map((cell) => cell.column));
  const [top, rows] = extent(cells.map((cell) => cell.row));
  const room = canvas.parentNode.clientWidth - 2 * parseFloat(getComputedStyle(canvas.parentNode).paddingLeft);
  const fitting = Math.floor((room + GAP.across) / columns) - GAP.across;
  const width = Math.min(Math.max(fitting, BOX.minWidth), BOX.maxWidth);
  const x = (cell) => (cell.column - left) * (width + GAP.across);
  const y = (cell) => (cell.row - top) * (BOX.height + GAP.down);
  const frame = (box) => ({ left: x(box), right: x(box) + width, middle: y(box) + BOX.height / 2 });
  const placed = (node, cell) => resized(node, { left: x(cell), top: y(cell), width, height: BOX.height });

  const rank = (arrow) => ARROW_TONES.indexOf(toneOf(arrow));
  const paths = arrows
    .toSorted((one, other) => rank(one) - rank(other))
    .map((arrow) =>
      shape("path", {
        d: route(frame(arrow.from), frame(arrow.to)),
        class: toneOf(arrow),
        "marker-end": `url(#${toneOf(arrow)}-arrow)`,
      }),
    );
  const inReadingOrder = boxes.toSorted((one, other) => one.column - other.column || one.row - other.row);
  canvas.replaceChildren(
    shape("svg", { "aria-hidden": true }, ARROW_TONES.map(arrowhead), paths),
    ...inReadingOrder.map((box) => placed(link(box.memory), box)),
    ...notes.map((note) => placed(aside(note.text), note)),
  );
  resized(canvas, {
    width: columns * (width + GAP.across) - GAP.across,
    height: rows * (BOX.height + GAP.down) - GAP.down,
  });
}

/** An arrow that passes a column runs in the gap between two rows, where no box can be. */
function route(from, to) {
  const leftward = to.left < from.left;
  const [start, end] = leftward ? [from.left, to.right] : [from.right, to.left];
  const bend = leftward ? -GAP.across : GAP.across;
  const curve = (x, y, nextY) => `C${x + bend * 0.5},${y} ${x + bend * 0.35},${nextY} ${x + bend * 0.85},${nextY}`;
  if (from.left === to.left) {
    if (from.middle === to.middle) return `M${start},${from.middle - 6} c18,-6 18,18 0,12`;
    const edge = (Math.sign(to.middle - from.middle) * BOX.height) / 2;
    return `M${(from.left + from.right) / 2},${from.middle + edge} V${to.middle - edge}`;
  }
  if (end - start === bend) return `M${start},${from.middle} ${curve(start, from.middle, to.middle)} H${end}`;
  const lane = to.middle + ((from.middle < to.middle ? -1 : 1) * (BOX.height + GAP.down)) / 2;
  const [first, last] = [curve(start, from.middle, lane), curve(end - bend, lane, to.middle)];
  return `M${start},${from.middle} ${first} H${end - bend} ${last} H${end}`;
}

function arrowhead(tone) {
  const size = { markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse" };
  const head = shape("path", { class: tone, d: "M0,0 7,3.5 0,7z" });
  return shape("marker", { id: `${tone}-arrow`, ...size, refX: 7, refY: 3.5, orient: "auto" }, head);
}

function extent(values) {
  const least = Math.min(...values);
  return [least, Math.max(...values) - least + 1];
}

function resized(node, pixels) {
  for (const [property, value] of Object.entries(pixels)) node.style[property] = `${value}px`;
  return node;
}
