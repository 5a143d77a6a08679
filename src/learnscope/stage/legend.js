// The legend and the colour bar, in a column beside the plot.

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
 * @param {Pen} pen
 * @param {Panel} scene
 * @param {number} left
 * @param {number} top
 * @param {number} width
 */
export function paintLegend(pen, scene, left, top, width) {
  const { context, color, font } = pen;
  let y = top + 8;
  context.font = font(11.5);
  context.textAlign = "left";
  for (const key of scene.legend) {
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
    context.fillText(fitted(context, key.label, width - 23), left + 22, y);
    y += scene.style === "chart" ? 17 : 21;
  }
  if (scene.color_bar) paintColorBar(pen, scene.color_bar, left, y + 10, width);
}

/**
 * @param {Pen} pen
 * @param {{title: string, colors: string[], low: string, high: string}} bar
 * @param {number} left
 * @param {number} top
 * @param {number} width
 */
function paintColorBar({ context, color }, bar, left, top, width) {
  const [start, height] = [top + 13, 108];
  context.fillStyle = color("muted");
  context.fillText(fitted(context, bar.title, width), left, top);
  context.fillText(bar.high, left + 20, start + 5);
  context.fillText(bar.low, left + 20, start + height - 4);
  const gradient = context.createLinearGradient(0, start + height, 0, start);
  for (const [i, stop] of bar.colors.entries()) gradient.addColorStop(i / (bar.colors.length - 1), stop);
  context.fillStyle = gradient;
  context.fillRect(left + 2, start, 12, height);
}
