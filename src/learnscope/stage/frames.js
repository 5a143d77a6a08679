// Reads the frames that frames.py writes.

/**
 * @typedef {Record<string, any>} Layer One of the layers of core/scene.py, with its `kind`.
 * @typedef {Record<string, any>} Panel A scene with its layers in order, or `blocks` of text.
 */

/**
 * The panels that a frame changes. Layers that it leaves out are taken over from the known panels.
 * @param {ArrayBuffer} buffer
 * @param {Map<string, Panel>} known
 * @returns {[string, Panel][]}
 */
export function readFrame(buffer, known) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  return Object.entries(header).map(([name, panel]) => {
    for (const layer of Object.values(panel.news)) {
      for (const [field, [offset, bytes]] of Object.entries(layer.arrays)) {
        const Numbers = field === "pixels" ? Uint8ClampedArray : Float64Array;
        layer[field] = new Numbers(buffer, 4 + length + offset, bytes / Numbers.BYTES_PER_ELEMENT);
      }
    }
    const earlier = known.get(name)?.layers;
    panel.layers = new Map(panel.layers?.map((key) => [key, panel.news[key] ?? earlier.get(key)]));
    return [name, panel];
  });
}
