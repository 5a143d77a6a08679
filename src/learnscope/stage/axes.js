// Scales, ticks and the names of axes.

/** @typedef {{low: number, high: number, name: string, log: boolean, whole: boolean, ticks: string[]}} Axis */

const FAR = 1e6; // pixels; a canvas draws nothing at all towards a point much further away

/**
 * @param {Axis} axis
 * @param {number} from The pixel of the axis's low end.
 * @param {number} to
 * @returns {(value: number) => number}
 */
export function scale(axis, from, to) {
  const warp = axis.log ? Math.log10 : Number;
  const low = warp(axis.low);
  const stretch = (to - from) / (warp(axis.high) - low);
  return (value) => Math.max(-FAR, Math.min(FAR, from + (warp(value) - low) * stretch));
}

/** @param {number} exponent */
function powerOfTen(exponent) {
  if (exponent >= -2 && exponent <= 2) return `${10 ** exponent}`;
  return `10${[...`${exponent}`].map((digit) => (digit === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit])).join("")}`;
}

/**
 * At most about `count` round values, with their labels.
 * @param {Axis} axis
 * @param {number} count
 * @returns {[number, string][]}
 */
function ticks(axis, count) {
  const stride = Math.ceil(axis.ticks.length / (2 * count));
  if (stride) return [...axis.ticks.entries()].filter(([place]) => place % stride === 0);
  const [low, high] = [axis.low, axis.high].map((end) => (axis.log ? Math.log10(end) : end));
  const rough = Math.max((high - low) / Math.max(count, 1.5), axis.log || axis.whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = axis.log
    ? Math.ceil(rough)
    : power * [1, 2, 5, 10, 20].find((multiple) => multiple * power >= rough * 0.999);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  if (length < 2 && count < 10) return ticks(axis, 1.3 * Math.max(count, 1.5)); // a single tick gives no scale
  return Array.from({ length }, (_, i) => {
    const value = Number(((first + i) * step).toPrecision(14));
    if (axis.log) return [10 ** value, powerOfTen(value)];
    const plain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e6);
    const text = plain ? value.toLocaleString("en", { maximumSignificantDigits: 14 }) : value.toExponential();
    return [value, text.replaceAll("-", "−").replace("+", "")];
  });
}

/**
 * @param {Pen} pen
 * @param {Plot} plot
 * @param {Panel} scene
 */
export function paintAxes({ context, color, font }, plot, scene) {
  const [right, bottom] = [plot.left + plot.width, plot.top + plot.height];
  const isChart = scene.style === "chart";
  const isStrip = isChart && !scene.title; // beneath a picture, with no room for the names of its axes
  context.font = font(11);
  context.fillStyle = color("muted");
  context.strokeStyle = color("faint");
  context.lineWidth = 1;
  context.beginPath();
  context.textAlign = "right";
  for (const [value, text] of ticks(scene.y, plot.height / (isStrip ? 24 : plot.height < 250 ? 32 : 48))) {
    const y = Math.round(plot.y(value)) + 0.5;
    context.fillText(text, plot.left - 7, y, plot.left - 9);
    context.moveTo(plot.left - 4, y);
    context.lineTo(isChart && !scene.y.ticks.length ? right : plot.left, y);
  }
  context.textAlign = "center";
  for (const [value, text] of ticks(
    scene.x,
    plot.width / (isChart && plot.width > 300 ? 85 : plot.width < 250 ? 40 : 58),
  )) {
    const x = Math.round(plot.x(value)) + 0.5;
    context.fillText(text, x, bottom + 13, plot.width / Math.min(scene.x.ticks.length || 1, 8) - 3);
    context.moveTo(x, bottom);
    context.lineTo(x, bottom + 4);
  }
  if (!isChart) context.rect(plot.left - 0.5, plot.top - 0.5, plot.width + 1, plot.height + 1);
  context.stroke();

  context.font = font(isStrip ? 11 : 12.5);
  if (isStrip) {
    context.textAlign = "left";
    context.fillText(scene.x.name, right + (plot.left > 30 ? 34 : 14), bottom + 13);
    return;
  }
  context.fillText(scene.x.name, plot.left + plot.width / 2, bottom + 28, plot.width);
  context.save();
  context.translate(plot.left - Math.min(isChart ? Infinity : 42, plot.left - 8), plot.top + plot.height / 2);
  if (scene.y.name.length > 2) context.rotate(-Math.PI / 2);
  context.fillText(scene.y.name, 0, 0, plot.height);
  context.restore();
}
