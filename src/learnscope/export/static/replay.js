// Plays the frames that replay.py has packed into the page.

const FRAME_MILLISECONDS = 60;

/**
 * Each frame holds only what changed, so all are read in order. Then any can be shown.
 * @param {string} packed
 * @param {number[]} lengths
 * @returns {Promise<Map<string, Panel>[]>}
 */
async function unpack(packed, lengths) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const whole = await new Response(stream).arrayBuffer();
  let known = new Map();
  let end = 0;
  return lengths.map((length) => {
    end += length;
    known = new Map([...known, ...readFrame(whole.slice(end - length, end), known)]);
    return known;
  });
}

/** The painter keeps pictures on the layers that it is given. It gets copies, which go when the frame has gone. */
function lender() {
  let lent = new Map();
  return (/** @type {Map<string, Panel>} */ frame) => {
    const layers = [...frame.values()].flatMap((panel) => [...panel.layers.values()]);
    lent = new Map(layers.map((layer) => [layer, lent.get(layer) ?? { ...layer }]));
    const copies = (panel) => new Map([...panel.layers].map(([key, layer]) => [key, lent.get(layer)]));
    return [...frame].map(([name, panel]) => [name, { ...panel, layers: copies(panel) }]);
  };
}

const film = JSON.parse(document.getElementById("film").textContent);
const frames = await unpack(film.packed, film.lengths);
const [last, lend] = [frames.length - 1, lender()];
let [shown, timer] = [last, 0];

/** @param {number} number */
function show(number) {
  shown = position.value = Math.max(0, Math.min(last, number));
  position.ariaValueText = film.moments[shown];
  board.banner.textContent = shown === last ? film.ending : "";
  stage.present(lend(frames[shown]));
}

/** @param {number} number */
function stopAt(number) {
  clearInterval(timer);
  timer = 0;
  board.showPlaying(false);
  show(number);
}

function playOrPause() {
  if (timer) return stopAt(shown);
  if (shown === last) show(0);
  timer = setInterval(() => (shown + 1 < last ? show(shown + 1) : stopAt(last)), FRAME_MILLISECONDS);
  board.showPlaying(true);
}

let isHeld = false;

/** Dragging along the curve goes to the frame whose playhead is nearest. */
function scrub({ gesture }) {
  if (gesture?.panel !== "curve") return;
  isHeld = gesture.kind === "down" || (isHeld && gesture.kind === "move");
  if (!isHeld) return;
  const { low, high } = frames[shown].get("curve").x;
  const place = low + gesture.shares[0] * (high - low);
  const distances = frames.map((frame) => Math.abs(frame.get("curve").layers.get("playhead").points[0] - place));
  stopAt(distances.indexOf(Math.min(...distances)));
}

const keys = {
  Space: playOrPause,
  ArrowLeft: () => stopAt(shown - 1),
  ArrowRight: () => stopAt(shown + 1),
  Home: () => stopAt(0),
  End: () => stopAt(last),
};
const position = slider("Moment", frames.length, stopAt);
const board = makeBoard(keys, [position]);
const theme = Object.assign(
  chip("Light or dark", () => board.root.classList.toggle("dark")),
  { className: "plain" },
);
board.root.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
board.root.prepend(made("header", made("h1", document.title), made("p", film.about), theme));
board.pictures.append(...film.pictures.map(placeFor));
document.body.append(board.root);
const stage = mount(board.root, scrub);
board.root.focus();
stopAt(last);
