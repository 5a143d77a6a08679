// One painter for each kind of layer.

/**
 * @typedef {object} Plot The rectangle in which layers are painted, and the way into it from the data's units.
 * @property {number} left
 * @property {number} top
 * @property {number} width
 * @property {number} height
 * @property {number} [markScale] Marks shrink in a small plot.
 * @property {(value: number) => number} x
 * @property {(value: number) => number} y
 */

/**
 * @param {Uint8ClampedArray} pixels
 * @param {number} columns
 */
function asImage(pixels, columns) {
  const image = new OffscreenCanvas(columns, pixels.length / 4 / columns);
  image.getContext("2d").putImageData(new ImageData(pixels, columns), 0, 0);
  return image;
}

/**
 * @param {Plot} plot
 * @param {ArrayLike<number>} box Left, bottom, right and top.
 * @returns {[number, number, number, number]}
 */
function rectangle({ x, y }, box) {
  return [x(box[0]), y(box[3]), x(box[2]) - x(box[0]), y(box[1]) - y(box[3])];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} from
 * @param {number[]} tip
 */
function traceArrowHead(context, from, tip) {
  const angle = Math.atan2(tip[1] - from[1], tip[0] - from[0]);
  const size = Math.min(9, Math.hypot(tip[0] - from[0], tip[1] - from[1]) * 0.6);
  context.moveTo(tip[0] - size * Math.cos(angle - 0.45), tip[1] - size * Math.sin(angle - 0.45));
  context.lineTo(tip[0], tip[1]);
  context.lineTo(tip[0] - size * Math.cos(angle + 0.45), tip[1] - size * Math.sin(angle + 0.45));
}

/** @type {Record<string, (pen: Pen, plot: Plot, layer: Layer) => void>} */
export const PAINTERS = {
  raster({ context }, plot, layer) {
    layer.image ??= asImage(layer.pixels, layer.size[1]);
    context.drawImage(layer.image, ...rectangle(plot, layer.box));
  },

  tiles({ context, color }, plot, layer) {
    const [count, rows, columns] = layer.size;
    layer.image ??= asImage(layer.pixels, columns);
    context.strokeStyle = color("muted");
    context.lineWidth = 0.8;
    for (let i = 0; i < count; i++) {
      const place = rectangle(plot, layer.boxes.subarray(4 * i));
      // Half a pixel is left out all round, or the neighbouring tile would bleed in.
      context.drawImage(layer.image, 0.5, i * rows + 0.5, columns - 1, rows - 1, ...place);
      context.beginPath();
      context.roundRect(...place, 2);
      context.stroke();
    }
  },

  lines({ context, color, boldness }, { x, y }, { points, ...style }) {
    let last = null;
    let beforeLast = null;
    context.beginPath();
    for (let i = 0; i <= points.length; i += 2) {
      const point = [x(points[i]), y(points[i + 1])];
      const lifted = !Number.isFinite(point[0] + point[1]);
      if (lifted && style.arrows && last && beforeLast) traceArrowHead(context, beforeLast, last);
      if (!lifted) context[last ? "lineTo" : "moveTo"](point[0], point[1]);
      beforeLast = last;
      last = lifted ? null : point;
    }
    context.globalAlpha = style.opacity;
    context.strokeStyle = context.fillStyle = color(style.color);
    context.lineWidth = style.width * boldness;
    context.setLineDash(style.dashed ? [5, 4] : []);
    context[style.filled ? "fill" : "stroke"]();
  },

  facets({ context }, { x, y }, { points, pixels }) {
    for (let i = 0; i < points.length; i += 8) {
      if (!pixels[i / 2 + 3]) continue;
      const corners = [0, 2, 4, 6].map((k) => [x(points[i + k]), y(points[i + k + 1])]);
      const middle = [0, 1].map((k) => (corners[0][k] + corners[2][k]) / 2);
      context.beginPath();
      // Each is grown by half a pixel, or the paper would shine through the seams.
      for (const [u, v] of corners)
        context.lineTo(u + 0.5 * Math.sign(u - middle[0]), v + 0.5 * Math.sign(v - middle[1]));
      context.fillStyle = `rgb(${pixels[i / 2]} ${pixels[i / 2 + 1]} ${pixels[i / 2 + 2]})`;
      context.fill();
    }
  },

  links({ context, color }, { x, y }, { ends, widths, ...style }) {
    context.strokeStyle = color(style.color);
    context.globalAlpha = 0.62;
    widths.forEach((width, i) => {
      const [x0, y0, x1, y1] = [x(ends[4 * i]), y(ends[4 * i + 1]), x(ends[4 * i + 2]), y(ends[4 * i + 3])];
      context.lineWidth = width;
      context.beginPath();
      context.moveTo(x0, y0);
      context.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
      context.stroke();
    });
  },

  points(pen, { x, y, markScale = 1 }, layer) {
    const { points } = layer;
    const mark = { ...layer, radius: layer.radius * markScale };
    for (let i = 0; i < points.length; i += 2) {
      if (Number.isFinite(points[i] + points[i + 1])) paintMark(pen, mark, x(points[i]), y(points[i + 1]));
    }
  },

  labels({ context, color, font }, { x, y }, { points, texts, ...style }) {
    context.fillStyle = color(style.color);
    context.font = font(style.size);
    context.textAlign = style.align;
    context.strokeStyle = color("paper");
    context.lineWidth = 3;
    for (const [i, text] of texts.entries()) {
      if (style.halo) context.strokeText(text, x(points[2 * i]), y(points[2 * i + 1]));
      context.fillText(text, x(points[2 * i]), y(points[2 * i + 1]));
    }
  },
};
