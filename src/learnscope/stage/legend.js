// The legend and the colour bar: in a column beside the plot, or in rows beneath it.

const ROW_HEIGHT = 16;
const BAR_LENGTH = 108;
const SHORT_BAR = 56;
const ZOOM_BUTTONS = 50; // they stand in the lower left corner, beside the last row or the caption

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} room
 */
function fitted(context, text, room) {
  let shown = text.slice(0, 80);
  while (shown.length > 1 && context.measureText(shown).width > room) shown = `${shown.slice(0, -2)}…`;
  return shown;
}

/**
 * The keys and then the colour bar, flowed into rows.
 * @param {Pen} pen
 * @param {Panel} scene
 * @param {number} width
 * @returns {{entries: {entry: object, left: number}[], width: number}[]}
 */
function legendRows({ context, font }, scene, width) {
  context.font = font(11.5);
  const room = width - 2 * (scene.zooms && !scene.caption ? ZOOM_BUTTONS : 8);
  const rows = [];
  const bar = scene.color_bar;
  for (const entry of bar ? [...scene.legend, bar] : scene.legend) {
    const text = entry === bar ? `${bar.title}  ${bar.low}${bar.high}` : fitted(context, entry.label, LEGEND_WIDTH);
    const length = context.measureText(text).width + (entry === bar ? SHORT_BAR + 20 : 32);
    if (!rows.length || rows.at(-1).width + length > room) rows.push({ entries: [], width: 0 });
    rows.at(-1).entries.push({ entry, left: rows.at(-1).width });
    rows.at(-1).width += length;
  }
  return rows;
}

/**
 * @param {Pen} pen
 * @param {Panel} scene
 * @param {number} width
 */
export function legendHeight(pen, scene, width) {
  return ROW_HEIGHT * legendRows(pen, scene, width).length;
}

/**
 * @param {Pen} pen
 * @param {Panel} scene
 * @param {Plot & {legendBelow?: number}} plot
 * @param {number} width Of the canvas.
 */
export function paintLegend(pen, scene, plot, width) {
  pen.context.font = pen.font(11.5);
  pen.context.textAlign = "left";
  if (plot.legendBelow) {
    for (const [i, row] of legendRows(pen, scene, width).entries()) {
      for (const { entry, left } of row.entries) {
        const paint = entry === scene.color_bar ? paintLyingBar : paintKey;
        paint(
          pen,
          entry,
          (width - row.width) / 2 + 4 + left,
          plot.legendBelow + ROW_HEIGHT * (i + 0.5),
          LEGEND_WIDTH + 23,
        );
      }
    }
    return;
  }
  const left = plot.left + plot.width + 14;
  const spacing = scene.style === "chart" ? 17 : Math.min(21, plot.height / (scene.legend.length + 1));
  for (const [i, key] of scene.legend.entries()) paintKey(pen, key, left, plot.top + 8 + spacing * i, width - left);
  const top = plot.top + 14 + spacing * scene.legend.length;
  const length = Math.max(30, Math.min(BAR_LENGTH, plot.top + plot.height - top - 13));
  if (scene.color_bar) paintStandingBar(pen, scene.color_bar, left, top, width - left, length);
}

/**
 * @param {Pen} pen
 * @param {Record<string, any>} key
 * @param {number} left
 * @param {number} y
 * @param {number} room
 */
function paintKey(pen, key, left, y, room) {
  const { context, color } = pen;
  if (key.shape) {
    paintMark(pen, { ...key, radius: key.shape === "star" ? 6 : 4.2 }, left + 8, y);
  } else {
    context.strokeStyle = color(key.color);
    context.lineWidth = 2;
    context.setLineDash(key.dashed ? [4, 2] : []);
    context.beginPath();
    context.moveTo(left, y);
    context.lineTo(left + 16, y);
    context.stroke();
    context.setLineDash([]);
  }
  context.fillStyle = color("muted");
  context.fillText(fitted(context, key.label, room - 23), left + 21, y);
}

/** @typedef {{title: string, colors: string[], low: string, high: string}} ColorBar */

/**
 * @param {CanvasGradient} gradient
 * @param {ColorBar} bar
 */
function withStops(gradient, bar) {
  for (const [i, stop] of bar.colors.entries()) gradient.addColorStop(i / (bar.colors.length - 1), stop);
  return gradient;
}

/**
 * @param {Pen} pen
 * @param {ColorBar} bar
 * @param {number} left
 * @param {number} top
 * @param {number} room
 * @param {number} length
 */
function paintStandingBar({ context, color }, bar, left, top, room, length) {
  const start = top + 13;
  context.fillStyle = color("muted");
  context.fillText(fitted(context, bar.title, room), left, top);
  context.fillText(bar.high, left + 20, start + 5);
  context.fillText(bar.low, left + 20, start + length - 4);
  context.fillStyle = withStops(context.createLinearGradient(0, start + length, 0, start), bar);
  context.fillRect(left + 2, start, 12, length);
}

/**
 * @param {Pen} pen
 * @param {ColorBar} bar
 * @param {number} left
 * @param {number} y
 */
function paintLyingBar({ context, color }, bar, left, y) {
  const lead = `${bar.title}  ${bar.low}`;
  const start = left + context.measureText(lead).width + 4;
  context.fillStyle = color("muted");
  context.fillText(lead, left, y);
  context.fillText(bar.high, start + SHORT_BAR + 4, y);
  context.fillStyle = withStops(context.createLinearGradient(start, 0, start + SHORT_BAR, 0), bar);
  context.fillRect(start, y - 5, SHORT_BAR, 9);
}
