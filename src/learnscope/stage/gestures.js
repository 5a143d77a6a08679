// Reports what the pointer does on the scenes, and shows the tip that comes back.

/**
 * @param {HTMLElement} root
 * @param {(message: object) => void} send
 * @returns {(tip: {lines: string[], cursor: string}) => void} Shows a tip.
 */
export function watchPointer(root, send) {
  const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
  root.append(tip);
  /** @type {HTMLCanvasElement | undefined} */
  let canvas;
  let waiting = null; // of many moves between two paints, only the last is sent
  let at = [0, 0];

  function flush() {
    if (waiting) send({ gesture: waiting });
    waiting = null;
  }

  function placeTip() {
    const left = at[0] + 14 + tip.offsetWidth < innerWidth ? at[0] + 14 : at[0] - 10 - tip.offsetWidth;
    const top = Math.min(at[1] + 16, innerHeight - tip.offsetHeight);
    tip.style.translate = "none";
    const origin = tip.getBoundingClientRect(); // in a notebook, `fixed` is relative to one of its panes
    tip.style.translate = `${Math.max(left, 0) - origin.left}px ${top - origin.top}px`;
  }

  /**
   * @param {string} kind
   * @param {MouseEvent} event
   */
  function report(kind, event) {
    const { plot, zoom, zooms } = event.target.framing ?? {};
    if (!plot || event.target.closest("button") || (kind === "down" && event.button !== 0)) return;
    const x = (event.offsetX / zoom - plot.left) / plot.width;
    const y = 1 - (event.offsetY / zoom - plot.top) / plot.height;
    canvas = event.target;
    const gesture = {
      kind,
      panel: canvas.parentElement.dataset.panel,
      shares: [x, y],
      pixels: [plot.width, plot.height],
    };
    if (kind === "wheel") {
      if (!zooms || Math.min(x, y, 1 - x, 1 - y) < 0) return;
      event.preventDefault();
      gesture.factor = Math.exp(Math.max(-0.25, Math.min(0.25, event.deltaY * (event.deltaMode ? 0.05 : 0.002))));
    }
    if (kind === "down") canvas.setPointerCapture(event.pointerId);
    if (kind === "leave") tip.hidden = true;
    at = [event.clientX, event.clientY];
    if (!tip.hidden) placeTip();
    if (kind !== "move") flush();
    else if (!waiting) requestAnimationFrame(flush);
    waiting = gesture;
    if (kind !== "move") flush();
  }

  const kinds = { pointerdown: "down", pointermove: "move", pointerup: "up", pointercancel: "cancel" };
  for (const [type, kind] of Object.entries({ ...kinds, pointerout: "leave", dblclick: "double", wheel: "wheel" })) {
    root.addEventListener(type, (event) => report(kind, event), { passive: false });
  }

  return ({ lines, cursor }) => {
    tip.replaceChildren(...lines.map((line) => made("p", line)));
    tip.hidden = lines.length === 0;
    if (canvas) canvas.style.cursor = cursor;
    placeTip();
  };
}
