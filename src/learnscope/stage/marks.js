// The shapes of points.

/**
 * @typedef {object} Pen A canvas context, with what is needed to paint in the page's theme and scale.
 * @property {CanvasRenderingContext2D} context
 * @property {number} boldness Multiplies the width of lines.
 * @property {(name: string) => string} color Resolves the theme's colour names.
 * @property {(size: number) => string} font
 */

/**
 * @param {number[]} radii One for each corner, clockwise.
 * @param {number} turn Of the first corner, in full turns from the top.
 */
function polygon(radii, turn = 0) {
  return radii.map((radius, i) => {
    const angle = 2 * Math.PI * (turn + i / radii.length);
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

/** @param {number} turn */
function plusSign(turn) {
  return [0, 1, 2, 3].flatMap((arm) => [
    ...polygon([1.3], turn + arm / 4 - 0.045),
    ...polygon([1.3], turn + arm / 4 + 0.045),
    ...polygon([0.51], turn + arm / 4 + 0.125),
  ]);
}

/** @type {Record<string, number[][]>} */
const CORNERS = {
  square: polygon([1.3, 1.3, 1.3, 1.3], 1 / 8),
  diamond: polygon([1.3, 1.3, 1.3, 1.3]),
  triangle: polygon([1.4, 1.4, 1.4]),
  down: polygon([1.4, 1.4, 1.4], 1 / 2),
  star: polygon(Array.from({ length: 10 }, (_, i) => (i % 2 ? 0.5 : 1.2))),
  plus: plusSign(0),
  cross: plusSign(1 / 8),
};

/**
 * @param {Pen} pen
 * @param {{shape: string, color: string, radius: number, hollow?: boolean, ring?: boolean, rim?: string}} mark
 * @param {number} x
 * @param {number} y
 */
export function paintMark({ context, color }, mark, x, y) {
  context.beginPath();
  if (mark.shape === "circle") context.arc(x, y, mark.radius, 0, 2 * Math.PI);
  else for (const [dx, dy] of CORNERS[mark.shape]) context.lineTo(x + dx * mark.radius, y + dy * mark.radius);
  context.closePath();
  const outlined = mark.hollow || mark.ring;
  context.fillStyle = color(mark.hollow ? "paper" : mark.color);
  context.strokeStyle = color(outlined ? mark.color : (mark.rim ?? "rim"));
  context.lineWidth = mark.ring && mark.radius > 5 ? 2.2 : outlined || mark.rim === "ink" ? 1.5 : 0.9;
  if (!mark.ring) context.fill();
  if (outlined || mark.radius >= 2) context.stroke();
}
