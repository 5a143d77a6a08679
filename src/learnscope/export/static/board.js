// The board that replays and notebooks both show: pictures over a timeline.

const ICONS = { Play: "M8 5v14l11-7z", Pause: "M6 5h4v14H6zm8 0h4v14h-4z" };

/**
 * @param {string} className
 * @param {...(string | Node)} children
 */
function box(className, ...children) {
  return Object.assign(made("div", ...children), { className });
}

/** @param {string} name */
export function placeFor(name) {
  const place = made("div");
  place.dataset.panel = name;
  return place;
}

/**
 * @param {string} text
 * @param {() => void} onclick
 * @param {string} title
 */
export function chip(text, onclick, title = "") {
  return Object.assign(made("button", text), { className: "chip", onclick, title });
}

/**
 * @param {string} ariaLabel
 * @param {number} stops
 * @param {(stop: number) => void} choose
 */
export function slider(ariaLabel, stops, choose) {
  const input = Object.assign(made("input"), { type: "range", max: stops - 1, ariaLabel });
  input.oninput = () => choose(input.valueAsNumber);
  return input;
}

/**
 * @param {Record<string, () => void>} keys What each key does. Space is also the play button.
 * @param {HTMLElement[]} controls Those beside the play button.
 */
export function makeBoard(keys, controls) {
  const play = Object.assign(chip("", keys.Space, "Play or pause (Space)"), { className: "play" });
  const [pictures, banner] = [box("pictures"), Object.assign(box("banner"), { role: "status" })];
  const timeline = box("card timeline", box("transport", play, ...controls), placeFor("readouts"), placeFor("curve"));
  const root = Object.assign(box("board", box("main", box("card", pictures, banner), timeline)), { tabIndex: 0 });

  root.addEventListener("keydown", (event) => {
    const act = keys[(event.shiftKey ? "Shift+" : "") + (event.key === " " ? "Space" : event.key)];
    const isTheirs = event.target.matches(event.key === " " ? "button" : "input");
    if (!act || isTheirs || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  });
  // A button that was clicked with the mouse hands on the focus, so that Space still means play.
  root.addEventListener("click", (event) => {
    if (event.detail && !event.target.matches("input")) root.focus({ preventScroll: true });
  });

  return {
    root,
    pictures,
    banner,
    /** @param {boolean} playing */
    showPlaying(playing) {
      const name = playing ? "Pause" : "Play";
      if (play.ariaLabel === name) return;
      play.ariaLabel = name;
      play.innerHTML = `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
    },
  };
}
