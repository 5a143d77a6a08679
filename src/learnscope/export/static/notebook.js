// Joins the stage to notebook.py. It lives in a shadow tree, so that no style gets in or out.

/**
 * Rebuilds an element's children only when what they show has changed, and keeps the keyboard's place among them.
 * @param {HTMLElement} element
 * @param {any[]} items
 * @param {(item: any, index: number) => HTMLElement} build
 */
function fill(element, items, build) {
  const key = JSON.stringify(items);
  if (element.key === key) return;
  const focused = [...element.children].indexOf(element.getRootNode().activeElement);
  element.key = key;
  element.replaceChildren(...items.map(build));
  element.children[focused]?.focus();
}

/**
 * @param {HTMLElement} host
 * @param {HTMLElement} root
 */
function followTheme(host, root) {
  const follow = () => {
    const lettersAreLight = Number(getComputedStyle(host).color.match(/[\d.]+/)?.[0]) > 128;
    const { jpThemeLight } = document.body.dataset;
    root.classList.toggle("dark", jpThemeLight ? jpThemeLight === "false" : lettersAreLight);
  };
  const observer = new MutationObserver(follow);
  for (const element of [document.documentElement, document.body]) observer.observe(element, { attributes: true });
  requestAnimationFrame(follow);
  return observer;
}

/** @param {(order: string, ...values: any[]) => () => void} ordering Makes what a button does. */
function makeControls(ordering) {
  const keys = {
    Space: ordering("play"),
    ArrowLeft: ordering("back"),
    ArrowRight: ordering("step"),
    "Shift+ArrowLeft": ordering("back a round"),
    "Shift+ArrowRight": ordering("round"),
    Home: ordering("go to", 0),
    End: ordering("end"),
  };
  const [moves, speed, speedLabel] = [box("chips"), box("speed"), made("div")];
  const [views, heading, phases, wheel] = [box("chips views"), made("h2"), box("chips step-phases"), placeFor("wheel")];
  const board = makeBoard(keys, [moves, speed]);
  wheel.hidden = true;
  board.root.prepend(views);
  board.root.append(box("card inside", heading, phases, wheel, placeFor("step")));
  const choice = (isOn, ...rest) => Object.assign(chip(...rest), { ariaPressed: isOn });
  const more = (unit) => `+ ${unit[0].toUpperCase()}${unit.slice(1)}`;

  /** @param {Record<string, any>} controls */
  function update(controls) {
    const [[step, round], [stop, stops, label]] = [controls.units, controls.speed];
    const buttons = [
      ["Start", keys.Home, "Go back to the start, and keep the future (Home)"],
      ["Back", keys.ArrowLeft, `One ${step} back (←)`],
      [more(step), keys.ArrowRight, `One more ${step} (→)`],
      [more(round), keys["Shift+ArrowRight"], `One more ${round} (Shift →)`],
    ];
    fill(moves, buttons, (button) => chip(...button));
    fill(views, controls.views, ([name, title, help, isOn]) => choice(isOn, title, ordering("view", name), help));
    fill(phases, controls.phases, ([name, isOn], k) => choice(isOn, `${k + 1} ${name}`, ordering("phase", k)));
    fill(board.pictures, controls.pictures, placeFor);
    if (!speed.firstChild)
      speed.append(
        speedLabel,
        slider("Speed", stops, (chosen) => ordering("speed", chosen)()),
      );
    if (!speed.lastChild.matches(":focus")) speed.lastChild.value = stop;
    speedLabel.textContent = label;
    heading.textContent = controls.heading;
    wheel.hidden = !controls.has_wheel;
    if (board.banner.textContent !== controls.banner) board.banner.textContent = controls.banner;
    board.showPlaying(controls.playing);
  }
  return { root: board.root, update };
}

function render({ model, el }) {
  const viewer = Math.random().toString(36);
  let send = (message) => model.send({ ...message, viewer });
  const { root, update } = makeControls(
    (order, ...values) =>
      () =>
        send({ order, values }),
  );
  const host = made("div");
  host.dataset.lmSuppressShortcuts = "true"; // JupyterLab leaves the keys to us
  host.attachShadow({ mode: "open" }).append(made("style", model.get("sheet")), root);
  el.append(host);

  // Out of sight no frame is asked for, and so the run stands still.
  let [isSeen, owesRequest] = [false, true];
  const stage = mount(root, (message) => {
    if (message.ready) owesRequest = !isSeen;
    if (isSeen || !message.ready) send(message);
  });
  const sight = new IntersectionObserver((entries) => {
    isSeen = entries.at(-1).isIntersecting;
    if (isSeen && owesRequest) stage.begin();
  });
  sight.observe(host);

  /** @param {DataView[]} buffers */
  function hear(message, buffers) {
    if (message.viewer !== viewer) return;
    if ("ask_again_in" in message) {
      setTimeout(() => requestAnimationFrame(stage.begin), 1000 * Math.min(message.ask_again_in, 0.05));
      return;
    }
    const [{ buffer, byteOffset, byteLength }] = buffers;
    if (message.controls) update(message.controls);
    stage.receive(buffer.slice(byteOffset, byteOffset + byteLength)); // a copy, whose numbers are aligned
  }
  model.on("msg:custom", hear);
  const theme = followTheme(host, root);

  return () => {
    isSeen = false;
    for (const observer of [sight, theme]) observer.disconnect();
    model.off("msg:custom", hear);
    send({ gone: true });
    send = () => {};
  };
}

export default { render };
