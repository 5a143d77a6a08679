// The stage: it shows each panel of a frame in the element whose `data-panel` has its name.

const BASE_FONT_SIZE = 13; // at which a scene's sizes are CSS pixels

/** @param {HTMLElement} root */
function themeOf(root) {
  const style = getComputedStyle(root);
  const names = ["ink", "muted", "faint", "paper", "rim", "accent"];
  return {
    zoom: Number.parseFloat(style.fontSize) / BASE_FONT_SIZE,
    boldness: Number(style.getPropertyValue("--boldness")) || 1,
    family: style.fontFamily,
    colors: Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)])),
  };
}

/**
 * @param {HTMLElement} root
 * @param {(message: object) => void} send Told the visible panels' sizes, when a frame is wanted, and gestures.
 * @returns {{begin: () => void, present: (panels: [string, Panel][]) => void, receive: (frame: ArrayBuffer) => void}}
 */
export function mount(root, send) {
  /** @type {Map<string, Panel>} */
  const panels = new Map();
  /** @type {Map<HTMLElement, number[]>} */
  const visible = new Map();
  const watched = new WeakSet();
  const showTip = watchPointer(root, send);
  let theme = themeOf(root);

  /** @param {HTMLElement} element */
  function show(element) {
    const panel = panels.get(element.dataset.panel);
    if (!panel) return;
    if (panel.blocks) return showBlocks(element, panel.blocks);
    if (!element.firstChild) element.append(Object.assign(document.createElement("canvas"), { role: "img" }));
    paintScene(element.firstChild, panel, visible.get(element), theme);
  }

  /** @param {boolean} ready */
  function report(ready) {
    const sizes = [...visible].map(([element, size]) => [element.dataset.panel, size.map((n) => n / theme.zoom)]);
    send({ ready, sizes: Object.fromEntries(sizes) });
  }

  function repaint() {
    theme = themeOf(root);
    for (const element of visible.keys()) if (!panels.get(element.dataset.panel)?.blocks) show(element);
  }

  const resizes = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const appeared = !visible.has(target);
      if (contentRect.width) visible.set(target, [contentRect.width, contentRect.height]);
      else visible.delete(target);
      if (!target.isConnected) resizes.unobserve(target);
      if (appeared && contentRect.width) requestAnimationFrame(() => visible.has(target) && show(target));
    }
    repaint();
    report(false);
  });

  function discover() {
    for (const element of root.querySelectorAll("[data-panel]")) {
      if (!watched.has(element)) resizes.observe(element);
      watched.add(element);
    }
  }
  discover();
  new MutationObserver(discover).observe(root, { childList: true, subtree: true });
  new MutationObserver(repaint).observe(root, { attributeFilter: ["class"] });
  document.fonts.addEventListener("loadingdone", repaint);

  /** @param {[string, Panel][]} news */
  function present(news) {
    const changed = new Map(news);
    for (const [name, panel] of changed) panels.set(name, panel);
    requestAnimationFrame(() => {
      report(true); // first, so that the next frame is made while this one is painted
      for (const element of visible.keys()) if (changed.has(element.dataset.panel)) show(element);
      if (changed.has("tip")) showTip(changed.get("tip"));
      root.dispatchEvent(new CustomEvent("painted", { detail: [...changed.keys()] }));
    });
  }

  return { begin: () => report(true), present, receive: (frame) => present(readFrame(frame, panels)) };
}
