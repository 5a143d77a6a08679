// Joins the stage to the server, and takes care of presenting, dropped files and links.

import { mount } from "../painter.js";
import "./keyboard.js";

/** @type {WebSocket | undefined} */
let socket;
/** @param {object} message */
function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}
const stage = mount(document.body, send);
const reportHidden = () => send({ hidden: document.hidden });
document.addEventListener("visibilitychange", reportHidden);

/** @param {string} token Names this tab's runs. */
export function connect(token) {
  socket = new WebSocket(new URL(`../frames/${token}`, import.meta.url.replace(/^http/, "ws")));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    reportHidden();
    stage.begin();
  };
  socket.onmessage = (event) => stage.receive(event.data);
  // While the page's own connection is down, NiceGUI says so and tries again.
  socket.onclose = function retry() {
    setTimeout(() => (window.socket.connected ? connect(token) : retry()), 1000);
  };
}

/** @param {boolean} on */
function present(on) {
  document.body.classList.toggle("presenting", on);
  if (on)
    document.documentElement.requestFullscreen?.().catch(() => {}); // the window will do
  else if (document.fullscreenElement) document.exitFullscreen();
}

document.addEventListener("click", (event) => {
  if (event.target.closest(".start-presenting")) present(!document.body.classList.contains("presenting"));
  if (event.target.closest(".stop-presenting")) present(false);
});
// On a full screen, the browser keeps Esc to itself.
document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));
addEventListener("popstate", () => present(false));

/** @param {File} file Goes the way of one that was chosen with the page's last button for files. */
function hand(file) {
  const input = [...document.querySelectorAll(".takes-drops input")].at(-1);
  const files = new DataTransfer();
  files.items.add(file);
  input.files = files.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault(); // or the browser would leave the lab for the file
  hand(event.dataTransfer.files[0]);
});
document.addEventListener("paste", (event) => {
  if (event.target.closest?.("input, textarea")) return;
  const text = event.clipboardData.getData("text/plain");
  if (text.trim().includes("\n")) hand(new File([text], "Pasted table"));
  else if (event.clipboardData.files.length) hand(event.clipboardData.files[0]);
});

// A link that is pasted into this tab's address changes only the fragment.
addEventListener("hashchange", () => /^#(run|lesson)=/.test(location.hash) && location.reload());

// What a click or a lesson adds to a column is scrolled to.
const seen = new WeakSet();
new MutationObserver(() => {
  const news = [...document.querySelectorAll(".comes-into-view")].filter((element) => !seen.has(element));
  for (const element of news) seen.add(element);
  news.at(-1)?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}).observe(document.body, { childList: true, subtree: true });
