// Paints a scene on a canvas.

const MANY_POINTS = 60;
const LEGEND_WIDTH = 128;

/**
 * The largest square that leaves room for the axes, and for the legend beside it or beneath.
 * @param {Pen} pen
 * @param {Panel} scene
 * @param {number} width
 * @param {number} height
 */
function squareOf(pen, scene, width, height) {
  const [left, below] = scene.style === "plane" ? [width > 400 ? 56 : 46, 38] : [8, 6];
  const top = scene.title ? 24 : 10;
  const captionHeight = 14 * captionLines(pen, scene, width).length;
  const room = [width - left - 8, height - top - below - captionHeight];
  const rowsHeight = legendHeight(pen, scene, width);
  const beside = Math.min(room[0] - LEGEND_WIDTH, room[1]) >= Math.min(room[0], room[1] - rowsHeight) - 12;
  room[beside ? 0 : 1] -= beside ? LEGEND_WIDTH : rowsHeight;
  const side = Math.max(40, Math.floor(Math.min(...room)));
  const [spareX, slack] = room.map((length) => Math.max(0, Math.floor((length - side) / 2)));
  const spareY = scene.title ? Math.min(slack, Math.max(0, Math.floor((height - side) / 2) - 80)) : slack; // level with a neighbour
  const bottom = top + spareY + side + below;
  const legendBelow = beside ? null : bottom;
  return {
    left: left + spareX,
    top: top + spareY,
    width: side,
    height: side,
    markScale: Math.max(0.55, Math.min(1, side / 360)),
    legendBelow,
    captionTop: bottom + (beside ? 0 : rowsHeight),
  };
}

/**
 * @param {Pen} pen
 * @param {Panel} scene
 * @param {number} width
 * @returns {string[]}
 */
function captionLines({ context, font }, scene, width) {
  context.font = font(11);
  const lines = [];
  for (const word of scene.caption.split(/ (?!%)/).filter(Boolean)) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length && context.measureText(joined).width < width - 90) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines;
}

/**
 * @param {Pen} pen
 * @param {Panel} scene
 * @param {number} width
 * @param {number} height
 * @returns {Plot}
 */
function plotOf(pen, scene, width, height) {
  let box = { left: 0, top: 0, width, height };
  if (scene.style === "chart" && scene.title) {
    const below = 40 + 14 * captionLines(pen, scene, width).length;
    pen.context.font = pen.font(11.5);
    const widest = (texts, most) =>
      Math.min(most, Math.max(0, ...texts.map((text) => pen.context.measureText(text).width)));
    const left = 30 + Math.max(28, widest(scene.y.ticks, 90));
    const right = scene.legend.length
      ? 44 +
        widest(
          scene.legend.map((key) => key.label),
          width / 4,
        )
      : 16;
    box = { left, top: 28, width: width - left - right, height: height - 28 - below, captionTop: height - below + 38 };
  } else if (scene.style === "chart") {
    const [left, right] = width > 300 ? [48, 104] : [24, 52];
    box = { left, top: 7, width: width - left - right, height: height - 28 };
  } else if (scene.style !== "drawing") {
    box = squareOf(pen, scene, width, height);
  }
  const x = scale(scene.x, box.left, box.left + box.width);
  return { ...box, x, y: scale(scene.y, box.top + box.height, box.top) };
}

/**
 * @param {Pen} pen
 * @param {Plot} plot
 * @param {Panel} scene
 * @param {number} width
 */
function paintWords(pen, plot, scene, width) {
  const { context, color, font } = pen;
  context.fillStyle = color("muted");
  context.textAlign = "center";
  for (const [i, line] of captionLines(pen, scene, width).entries())
    context.fillText(line, width / 2, plot.captionTop + 6 + 14 * i);
  context.font = `500 ${font(12.5)}`;
  context.fillStyle = color("ink");
  context.fillText(
    scene.title,
    plot.left + plot.width / 2,
    plot.top - 12,
    2 * Math.min(plot.left + plot.width / 2, width - plot.left - plot.width / 2) - 8,
  );
}

/**
 * Neighbouring layers that are slow to paint and did not change, such as the data's points, are
 * painted once into a picture of their own.
 * @param {Layer[]} layers
 * @returns {Layer[][]} Runs of layers; a run that is worth keeping has `lasting` set.
 */
function runsOf(layers) {
  const runs = [];
  for (const layer of layers) {
    const lasting = Boolean(layer.seen);
    if (runs.at(-1)?.lasting !== lasting) runs.push(Object.assign([], { lasting }));
    runs.at(-1).push(layer);
    layer.seen = true;
  }
  for (const run of runs) run.lasting &&= run.some((layer) => layer.points?.length > 2 * MANY_POINTS);
  return runs;
}

/**
 * @param {Pen} pen
 * @param {Plot} plot
 * @param {Layer[]} layers
 */
function paintLayers(pen, plot, layers) {
  const { context } = pen;
  for (const layer of layers) {
    const overhang = layer.kind === "points" ? layer.radius + 2 : layer.kind === "labels" ? 6 : 0;
    context.save();
    context.beginPath();
    context.rect(plot.left - overhang, plot.top - overhang, plot.width + 2 * overhang, plot.height + 2 * overhang);
    context.clip();
    context.lineJoin = "round";
    context.textBaseline = "middle";
    PAINTERS[layer.kind](pen, plot, layer);
    context.restore();
  }
}

/**
 * @param {Pen} pen
 * @param {Plot} plot
 * @param {Layer[]} run
 * @param {string} framing All but the layers themselves that the picture depends on.
 */
function paintLasting(pen, plot, run, framing) {
  const { context } = pen;
  let kept = run[0].kept;
  if (kept?.framing !== framing || kept.run.length !== run.length || kept.run.some((layer, i) => layer !== run[i])) {
    const picture = new OffscreenCanvas(context.canvas.width, context.canvas.height).getContext("2d");
    picture.setTransform(context.getTransform());
    paintLayers({ ...pen, context: picture }, plot, run);
    for (const layer of run) layer.kept = null;
    kept = run[0].kept = { framing, run, picture: picture.canvas };
  }
  context.save();
  context.resetTransform();
  context.drawImage(kept.picture, 0, 0);
  context.restore();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Panel} scene
 * @param {number[]} size In CSS pixels.
 * @param {{zoom: number, boldness: number, family: string, colors: Record<string, string>}} theme
 */
export function paintScene(canvas, scene, size, theme) {
  const [columns, rows] = size.map((length) => Math.floor(length * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
  // Whole device pixels, since a canvas that is stretched by a fraction of one is blurred.
  Object.assign(canvas.style, { width: `${columns / devicePixelRatio}px`, height: `${rows / devicePixelRatio}px` });
  const [width, height] = [columns, rows].map((length) => length / devicePixelRatio / theme.zoom);
  const context = canvas.getContext("2d", { alpha: false });
  const pen = {
    context,
    boldness: theme.boldness,
    color: (name) => theme.colors[name] ?? name,
    font: (points) => `${points}px ${theme.family}`,
  };
  context.setTransform(columns / width, 0, 0, rows / height, 0, 0);
  context.fillStyle = pen.color("paper");
  context.fillRect(0, 0, width, height);
  context.textBaseline = "middle";

  const plot = plotOf(pen, scene, width, height);
  canvas.framing = { plot, zoom: theme.zoom, zooms: scene.zooms };
  if (scene.style === "plane" || scene.style === "chart") paintAxes(pen, plot, scene);
  if (scene.style !== "drawing") {
    paintLegend(pen, scene, plot, width);
    paintWords(pen, plot, scene, width);
  }
  const framing = JSON.stringify([columns, rows, plot, scene.x, scene.y, theme]);
  for (const run of runsOf([...scene.layers.values()])) {
    if (run.lasting) paintLasting(pen, plot, run, framing);
    else paintLayers(pen, plot, run);
  }
  // A thumbnail has no summary: its button names it.
  if (canvas.ariaLabel !== scene.summary)
    Object.assign(canvas, { ariaLabel: scene.summary, ariaHidden: !scene.summary });
}
