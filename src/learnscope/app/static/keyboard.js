// The keyboard: shortcuts, arrows in menus, and a focus that outlasts the control that holds it.

const OVERLAYS = ".q-menu, .q-dialog";
const CONTROLS = "a[href], button, input, textarea, summary, [tabindex]";

/** @param {Element} element */
function isShown(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

/**
 * In the order of the Tab key.
 * @param {Element} layer The page, a menu or a dialog.
 */
function controlsOf(layer) {
  return [...layer.querySelectorAll(CONTROLS)].filter(
    (control) => control.tabIndex >= 0 && layerOf(control) === layer && isShown(control),
  );
}

/** @param {Element} element */
function layerOf(element) {
  return element.closest(OVERLAYS) ?? document.body;
}

/** @param {Element} control */
function nameOf(control) {
  return control.ariaLabel ?? control.textContent;
}

// Shortcuts

document.addEventListener("keydown", (event) => {
  if (event.altKey) return;
  const ownUsers = event.key === " " ? "button, a, summary, [role=switch]" : ".q-slider";
  if (event.target.closest(`input, textarea, .q-select, .q-menu, ${ownUsers}`)) return;
  const held = (event.ctrlKey || event.metaKey ? "Control+" : "") + (event.shiftKey ? "Shift+" : "");
  const name = held + (event.key === " " ? "Space" : event.key);
  const button = [...document.querySelectorAll("[aria-keyshortcuts]")].find((b) => b.ariaKeyShortcuts === name);
  if (!button) return;
  event.preventDefault();
  button.click();
});

/** A control gives up the focus on Esc or after a click with the mouse, so that Space means play again. */
function letGo() {
  places.clear();
  document.activeElement.blur();
}

document.addEventListener(
  "keydown",
  (event) => event.key === "Escape" && !document.querySelector(OVERLAYS) && letGo(),
  { capture: true },
);
document.addEventListener("click", (event) => {
  if (!event.detail) return;
  event.target.closest("button, a, summary, [role=switch]")?.blur();
  if (event.target.closest(".q-menu:not([aria-multiselectable=true]) .q-item")) setTimeout(letGo, 50);
});

// Menus

document.addEventListener("keydown", (event) => {
  const menu = event.target.closest(".q-menu");
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!menu || !step) return;
  event.preventDefault();
  const items = controlsOf(menu);
  const place = items.indexOf(event.target);
  items.at(place < 0 ? Math.min(step, 0) : (place + step) % items.length)?.focus();
});

// The server builds parts of the page anew, and hides what no longer applies. The focus would drop to the page.

/** @typedef {{control: Element, name: string, earlier: Element[]}} Place */
/** @type {Map<Element, Place>} Where the keyboard last was in each layer; the uppermost comes last. */
const places = new Map();

document.addEventListener("focusin", ({ target: control }) => {
  const layer = layerOf(control);
  places.delete(layer);
  if (!control.matches(":focus-visible")) return;
  const earlier = controlsOf(layer).filter((other) => follows(control, other));
  places.set(layer, { control, name: nameOf(control), earlier });
});
document.addEventListener("pointerdown", () => places.clear(), { capture: true });

/**
 * @param {Element} one
 * @param {Element} other
 */
function follows(one, other) {
  return Boolean(other.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/**
 * The control's namesake, or else whatever now stands in its place.
 * @param {Element} layer
 * @param {Place} place
 */
function heirOf(layer, { name, earlier }) {
  const survivor = earlier.findLast(isShown);
  const later = controlsOf(layer).filter((control) => !survivor || follows(control, survivor));
  return later.find((control) => nameOf(control) === name) ?? later[0] ?? survivor;
}

new MutationObserver((changes) => {
  for (const layer of places.keys()) if (!layer.isConnected) places.delete(layer);
  const [layer, place] = [...places].at(-1) ?? [];
  if (!place || ![document.body, place.control].includes(document.activeElement)) return;
  const wasMoved = changes.some((change) => [...change.removedNodes].some((node) => node.contains(place.control)));
  const isLost = wasMoved || !isShown(place.control);
  if (isLost && !document.querySelector(".preparing[aria-busy]")) heirOf(layer, place)?.focus();
}).observe(document.body, { childList: true, subtree: true, attributeFilter: ["class"] });
