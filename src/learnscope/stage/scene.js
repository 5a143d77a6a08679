// Paints a scene on a canvas.

const MANY_POINTS = 60;
const PLANE_MARGINS = { left: 56, right: 128, top: 10, bottom: 38 };

/**
 * @param {Panel} scene
 * @param {number} width
 * @param {number} height
 * @returns {Plot}
 */
function plotOf(scene, width, height) {
  let box = { left: 0, top: 0, width, height };
  if (scene.style === "chart") {
    const [left, right] = width > 300 ? [48, 84] : [24, 52];
    box = { left, top: 7, width: width - left - right, height: height - 28 };
  } else if (scene.style === "plane") {
    const { left, right, top, bottom } = PLANE_MARGINS;
    const room = [width - left - right, height - top - bottom - (scene.caption ? 16 : 0)];
    const side = Math.max(40, Math.floor(Math.min(...room)));
    const [spareX, spareY] = room.map((length) => Math.floor((length - side) / 2));
    box = { left: left + spareX, top: top + spareY, width: side, height: side };
  }
  const x = scale(scene.x, box.left, box.left + box.width);
  return { ...box, x, y: scale(scene.y, box.top + box.height, box.top) };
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
    const overhang = layer.kind === "points" ? layer.radius + 2 : 0;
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
 * @param {{zoom: number, family: string, colors: Record<string, string>}} theme
 */
export function paintScene(canvas, scene, size, theme) {
  const [columns, rows] = size.map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
  const [width, height] = size.map((length) => length / theme.zoom);
  const context = canvas.getContext("2d", { alpha: false });
  const pen = {
    context,
    color: (name) => theme.colors[name] ?? name,
    font: (points) => `${points}px ${theme.family}`,
  };
  context.setTransform(columns / width, 0, 0, rows / height, 0, 0);
  context.fillStyle = pen.color("paper");
  context.fillRect(0, 0, width, height);
  context.textBaseline = "middle";

  const plot = plotOf(scene, width, height);
  if (scene.style !== "drawing") {
    paintAxes(pen, plot, scene);
    const left = plot.left + plot.width + 14;
    paintLegend(pen, scene, left, plot.top, width - left);
  }
  if (scene.caption) {
    context.font = pen.font(11.5);
    context.fillStyle = pen.color("muted");
    context.textAlign = "center";
    context.fillText(scene.caption.trim(), width / 2, plot.top + plot.height + 44, width - 16);
  }
  const framing = JSON.stringify([columns, rows, plot, scene.x, scene.y, theme]);
  for (const run of runsOf([...scene.layers.values()])) {
    if (run.lasting) paintLasting(pen, plot, run, framing);
    else paintLayers(pen, plot, run);
  }
  if (canvas.ariaLabel !== scene.summary) canvas.ariaLabel = scene.summary;
}
