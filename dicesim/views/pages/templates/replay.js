"use strict";

const game = JSON.parse(document.getElementById("game").textContent);
const { scene, frames, lines, names } = game;
const part = (id) => document.getElementById(id);
const PALETTE = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999933"];
const DASHES = ["", "7 3", "2 3", "9 3 2 3"];
const GOLDEN_ANGLE = 137.508;

function colourOf(side) {
  if (names.length <= PALETTE.length) return PALETTE[side];
  return `hsl(${(side * GOLDEN_ANGLE) % 360} ${45 + (side % 3) * 14}% ${52 + (side % 4) * 8}%)`;
}

// Names only ever go in as text nodes.
function add(parent, tag, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

function addName(parent, side) {
  add(parent, "span", { class: "swatch" }).style.background = colourOf(side);
  parent.append(names[side]);
}

// The map

const places = [];
let chosen;

function buildScene() {
  const svg = part("scene");
  svg.setAttribute("viewBox", scene.box.join(" "));
  part("key").textContent = scene.key;
  document.querySelector("main").classList.toggle("wide", scene.box[2] > 1.6 * scene.box[3]);
  const [grounds, outlines, marks] = [0, 1, 2].map(() => add(svg, "g"));
  chosen = outlines;
  for (const [k, shape] of [...scene.shapes.entries()].sort((a, b) => b[1].size - a[1].size)) {
    const ground = add(grounds, "path", { d: shape.path, fill: shape.ground || "#eee" });
    const ring = shape.ring && add(grounds, "path", { d: shape.ring, class: "ring" });
    places[k] = { ground, ring, title: add(ground, "title"), marks: add(marks, "g") };
  }
}

function drawSpot(number, [side, tip, above, piece, owner, below]) {
  const { ground, ring, title, marks } = places[number];
  const { x, y, size } = scene.shapes[number];
  title.textContent = tip;
  if (ring) {
    Object.assign(ring.style, { stroke: colourOf(side ?? 0), strokeWidth: side === null ? 0 : 0.17 * size });
    ring.style.pointerEvents = "none";
  } else ground.setAttribute("fill", side === null ? "#eee" : colourOf(side));
  marks.replaceChildren();
  const write = (text, down, more) => add(marks, "text", { x, y: y + down * size, "font-size": 0.3 * size, ...more }, text);
  if (above) write(above, -0.45);
  if (below) write(below, 0.47);
  if (!piece) return;
  const box = { x: x - 0.6 * size, y: y - 0.25 * size, width: 1.2 * size, height: 0.5 * size };
  add(marks, "rect", { ...box, rx: 0.15 * size, fill: colourOf(owner), "pointer-events": "none" });
  write(piece, 0, { fill: [1, 4, 5].includes(owner) ? "#000" : "#fff", "font-weight": 600 });
}

// A frame holds only the spots that changed.
let drawn = {};
function drawScene(upTo) {
  const spots = Object.assign({}, ...frames.slice(0, upTo + 1).map((frame) => frame.spots));
  for (const [number, spot] of Object.entries(spots)) if (drawn[number] !== spot) drawSpot(number, spot);
  drawn = spots;
  chosen.replaceChildren();
  for (const number of frames[upTo].active) {
    add(chosen, "path", { d: scene.shapes[number].path, class: "active", fill: "none" });
  }
}

function drawDice({ dice }) {
  part("dice").replaceChildren();
  for (const [side, faces] of dice) {
    const row = add(part("dice"), "div");
    addName(row, side);
    for (const face of faces) add(row, "span", { class: "die" }, face);
  }
  if (frames.some((frame) => frame.dice.length)) add(part("dice"), "span");
}

function drawBoards({ boards }) {
  part("boards").replaceChildren();
  for (const [header, rows] of boards) {
    const table = add(add(part("boards"), "div"), "table");
    const top = add(table, "tr");
    header.forEach((text, column) => add(top, "th", { class: column ? "" : "text" }, text));
    for (const [side, ...cells] of rows) {
      const row = add(table, "tr");
      addName(add(row, "td", { class: "text" }), side);
      for (const cell of cells) add(row, "td", {}, cell);
    }
  }
}

// The chart of the score

const scored = frames.filter((frame) => frame.scores.length);

function ticks(low, high, most) {
  const rough = Math.max(high - low, 1) / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(1, [1, 2, 5, 10].find((times) => times * power >= rough) * power);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(1, Math.ceil(high / step) - first) + 1 }, (_, k) => (first + k) * step);
}

function drawChart(told) {
  const svg = part("chart");
  const width = Math.max(svg.getBoundingClientRect().width, 280);
  const height = Math.min(0.55 * width, 420);
  const [left, right, top, bottom] = [42, width - 12, 10, height - 38];
  const all = scored.flatMap((frame) => frame.scores);
  const levels = ticks(all.reduce((a, b) => Math.min(a, b), 0), all.reduce((a, b) => Math.max(a, b)), 5);
  const x = (line) => left + ((right - left) * line) / lines.length;
  const y = (score) => bottom - ((bottom - top) * (score - levels[0])) / (levels.at(-1) - levels[0]);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.replaceChildren();
  for (const level of levels) {
    add(svg, "path", { d: `M${left} ${y(level)}H${right}`, stroke: "#e6e9ee" });
    add(svg, "text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, level);
  }
  for (const turn of ticks(0, lines.at(-1)[0], width / 70)) {
    const line = lines.findLastIndex(([own]) => own === turn) + 1;
    if (turn && line) add(svg, "text", { x: x(line), y: bottom + 16, "text-anchor": "middle" }, turn);
  }
  add(svg, "text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, `End of ${game.unit.toLowerCase()}`);
  const past = scored.filter((frame) => frame.told <= told);
  part("legend").replaceChildren();
  names.forEach((_, side) => {
    for (const [shown, end, opacity] of [[scored, lines.length, 0.15], [past, told, 1]]) {
      if (!shown.length) continue;
      const corners = shown.map((frame) => `H${x(frame.told)}V${y(frame.scores[side])}`);
      const d = `M${x(shown[0].told)} ${y(shown[0].scores[side])}${corners.join("")}H${x(end)}`;
      const style = { stroke: colourOf(side), "stroke-width": 2.2, "stroke-dasharray": DASHES[side >> 1 & 3] };
      add(svg, "path", { d, fill: "none", opacity, ...style });
    }
    const entry = add(part("legend"), "span");
    addName(entry, side);
    add(entry, "strong", {}, ` ${past.at(-1)?.scores[side] ?? ""}`);
  });
  add(svg, "path", { d: `M${x(told)} ${top}V${bottom}`, stroke: "#566070" });
}

// The steps: for each, how many lines have been told

const steps = frames.length > 1 ? frames.map((frame) => frame.told) : [0, ...lines.map((_, k) => k + 1)];
const turnOf = (step) => (steps[step] ? lines[steps[step] - 1][0] : 0);
const log = [...part("log").children];
let now = 0;
let timer = null;

function go(step) {
  now = Math.max(0, Math.min(step, steps.length - 1));
  const [from, told] = [steps[now - 1] ?? 0, steps[now]];
  log.forEach((line, k) => (line.className = k >= told ? "ahead" : k >= from ? "now" : ""));
  const line = log[Math.min(from, log.length - 1)];
  part("log").scrollTop = line.offsetTop - part("log").clientHeight / 3;
  part("step").value = now;
  part("result").hidden = now < steps.length - 1;
  part("line").hidden = !part("result").hidden;
  part("line").textContent = log.slice(from, told).map((each) => each.textContent).join(" \u00b7 ");
  part("when").textContent = turnOf(now) ? `${game.unit} ${turnOf(now)} of ${lines.at(-1)[0]}` : "The start";
  for (const id of ["first", "earlier", "back"]) part(id).disabled = now === 0;
  for (const id of ["next", "later", "last"]) part(id).disabled = now === steps.length - 1;
  if (scene) {
    const upTo = Math.min(now, frames.length - 1);
    drawScene(upTo);
    drawDice(frames[upTo]);
    drawBoards(frames[upTo]);
  }
  if (scored.length) drawChart(told);
  if (timer && now === steps.length - 1) togglePlay();
}

function togglePlay() {
  if (!timer && now === steps.length - 1) go(0);
  timer = timer ? clearInterval(timer) : setInterval(() => go(now + 1), scene ? 300 : 500);
  part("play").textContent = timer ? "Pause" : "Play";
}

const turnEnds = steps.map((_, k) => k).filter((k) => k === steps.length - 1 || turnOf(k) !== turnOf(k + 1));
const actions = {
  first: () => go(0),
  earlier: () => go(turnEnds.findLast((end) => end < now) ?? 0),
  back: () => go(now - 1),
  play: togglePlay,
  next: () => go(now + 1),
  later: () => go(turnEnds.find((end) => end > now) ?? now),
  last: () => go(steps.length),
};
const KEYS = { Home: "first", PageUp: "earlier", ArrowLeft: "back", ArrowRight: "next", PageDown: "later", End: "last" };

for (const [id, action] of Object.entries(actions)) part(id).addEventListener("click", action);
part("step").max = steps.length - 1;
part("step").addEventListener("input", ({ target }) => go(Number(target.value)));
addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[KEYS[event.key]]();
});
addEventListener("resize", () => scored.length && drawChart(steps[now]));
log.forEach((line, k) => {
  if (lines[k][0] && lines[k][0] !== lines[k - 1]?.[0]) line.dataset.turn = `${game.unit} ${lines[k][0]}`;
  line.addEventListener("click", () => go(steps.findIndex((told) => told > k)));
});

part("scene").toggleAttribute("hidden", !scene);
part("score").hidden = !scored.length;
part("picture").hidden = !scene && !scored.length;
document.querySelector("main").classList.toggle("bare", part("picture").hidden);
document.querySelector("#score h2").textContent = game.score;
if (scene) buildScene();
go(0);
