// One sheet: its marks, and the tools that measure it and mark it.

import { csrfToken } from "../unsent.js";
import { paper } from "./paper.js";
import { corners, crossesItself, measured, outline, scaleFrom } from "./shapes.js";

const ASKS = {
  pin: "Point to the place.",
  box: "Point to one corner, and then to the opposite one.",
  cloud: "Point to one corner, and then to the opposite one.",
  arrow: "Point to the arrow's tail, and then to its head.",
  length: "Point to the start, and then to each bend and the end.",
  area: "Point to each corner in turn.",
  scale: "Type the scale, or point to both ends of a known length.",
  stamp: "Point to where the middle of the stamp goes.",
};
const MOST_POINTS = { pin: 1, stamp: 1, box: 2, cloud: 2, arrow: 2, scale: 2, length: 200, area: 200 };
const FEWEST_TO_MEASURE = { length: 2, area: 3 };
const [RED, GRAY, BLUE] = ["#b50909", "#565c65", "#005ea2"];

const byId = (id) => document.getElementById(id);
const about = JSON.parse(byId("about-the-sheet").textContent);
const holder = document.querySelector(".sheet");
const { map, toMap, toSheet, showWithTiles } = paper(holder, about);
const unit = Math.max(Math.max(...about.size) / 160, 8);
const [draft, waiting] = [L.layerGroup().addTo(map), L.layerGroup().addTo(map)];
const commentForm = byId("new-comment")?.querySelector("form");
const WHOLE_SHEET = byId("attached")?.textContent;
let { scale, scaleIsStated } = about;
let [tool, points, afterScale] = ["", [], ""];
let attached = null;

const line = (shape, through, color) => L.polyline(outline(shape, through, unit).map(toMap), { color, interactive: false });
const boxOf = ([left, top, right, bottom], style) => L.polygon(corners([[left, top], [right, bottom]]).map(toMap), { interactive: false, ...style });
const asText = (through) => through.map((point) => point.map((coordinate) => coordinate.toFixed(2))).join(" ");
const say = (words) => (byId("says").textContent = words);

const ratio = () => `1 in = ${+scale.toPrecision(4)} ft`;

function scaleInWords() {
  if (!scale) return "This sheet has no scale yet.";
  return `${ratio()}${scaleIsStated ? ", as the sheet says. Check that against its scale bar" : ""}.`;
}

function drawMark({ number, shape, points: through, closed }) {
  if (!through.length) return;
  line(shape, through, closed ? GRAY : RED).addTo(map);
  const icon = L.divIcon({ className: `number${closed ? " closed" : ""}`, html: String(number), iconSize: [28, 28] });
  const marker = L.marker(toMap(through[0]), { icon, title: `Comment ${number}` }).addTo(map);
  const toList = () => byId(`comment-${number}`).focus();
  marker.on("click", (event) => (tool ? add(map.mouseEventToLatLng(event.originalEvent)) : toList())).on("keydown", ({ originalEvent }) => originalEvent.key === "Enter" && toList());

  function show() {
    map.fitBounds(L.latLngBounds(through.map(toMap)).pad(0.6), { maxZoom: 0.4, animate: false });
    holder.scrollIntoView({ block: "nearest" });
  }

  document.querySelector(`[data-show="${number}"]`).addEventListener("click", show);
  if (location.hash === `#comment-${number}`) show();
}

// The mark waits in the form until it is saved, replaced or taken off, whatever tool is chosen meanwhile.
function attach(shape, through) {
  const { elements } = commentForm;
  attached = [shape, through];
  [elements.shape.value, elements.points.value] = [shape, asText(through)];
  elements.scale.value = scale ? +scale.toFixed(3) : "";
  const measure = shape in FEWEST_TO_MEASURE ? `: ${measured(shape, through, scale)}` : "";
  byId("attached").textContent = shape ? `It goes with the ${shape} on the sheet${measure}.` : WHOLE_SHEET;
  byId("detach").hidden = !shape;
  waiting.clearLayers();
  sketch(shape, through, waiting);
  if (elements.text.value) elements.text.dispatchEvent(new Event("input", { bubbles: true })); // for autosave
}

function comment() {
  attach(tool, points);
  byId("new-comment").open = true;
  commentForm.elements.text.focus();
}

function sketch(shape, through, layer, pointer) {
  line(shape, pointer ? [...through, pointer] : through, BLUE).addTo(layer);
  for (const point of through) L.circleMarker(toMap(point), { radius: 5, color: BLUE, interactive: false }).addTo(layer);
}

function redraw(pointer) {
  draft.clearLayers();
  const open = pointer && points.length && points.length < MOST_POINTS[tool];
  sketch(tool, points, draft, open && pointer);
  if (tool !== "stamp" || !points.length) return;
  const [[x, y], [wide, high]] = [points[0], about.stampSize];
  boxOf([x - wide / 2, y - high / 2, x + wide / 2, y + high / 2], { color: BLUE }).addTo(draft);
}

function respond() {
  redraw();
  const measures = points.length >= FEWEST_TO_MEASURE[tool];
  const isCrossed = measures && tool === "area" && crossesItself(points);
  byId("measured").hidden = !measures;
  if (byId("keep")) byId("keep").hidden = isCrossed;
  byId("scale").hidden = tool !== "scale";
  byId("feet-label").textContent = points.length === 2 ? "That length is this many feet" : "One inch is this many feet";
  if (byId("stamp")) byId("stamp").hidden = tool !== "stamp";
  if (byId("stamp")) byId("stamp").elements.points.value = asText(points);
  if (isCrossed) return say("The outline crosses itself, so it has no area.");
  if (measures) return say(`${measured(tool, points, scale)}, at ${ratio()}.`); // short, so that the sheet does not move
  if (points.length !== MOST_POINTS[tool]) return say(ASKS[tool] ?? scaleInWords());
  say("");
  if (tool === "scale") byId("feet").focus();
  else if (tool === "stamp") byId("stamp").querySelector("button").focus();
  else comment();
}

function choose(name) {
  const needsScale = name in FEWEST_TO_MEASURE && !scale;
  [tool, points, afterScale] = needsScale ? ["scale", [], name] : [name, [], ""];
  for (const button of document.querySelectorAll("[data-tool]")) button.ariaPressed = button.dataset.tool === tool;
  holder.classList.toggle("drawing", Boolean(tool));
  map.doubleClickZoom[tool ? "disable" : "enable"]();
  respond();
  if (needsScale) say(`Set the scale first. ${ASKS.scale}`);
}

function add(at) {
  if (!tool) return;
  points = [...(points.length < MOST_POINTS[tool] ? points : []), toSheet(at)];
  respond();
}

async function setScale(event) {
  event.preventDefault();
  const typed = Number(byId("feet").value.replace(/^\s*1\s*("|”|in\.?|inch)\s*=|,(?=\d{3})|\s*(ft|feet|')\s*$/g, ""));
  const body = new URLSearchParams({ feet: points.length === 2 ? scaleFrom(points, typed) : typed });
  const sent = fetch(holder.dataset.scale, { method: "POST", body, headers: { "X-CSRFToken": csrfToken() } });
  const answer = await sent.then((response) => response.json()).catch(() => ({ message: "That was not saved. You may be offline or signed out." }));
  if (!answer.scale) return say(answer.message);
  [scale, scaleIsStated, byId("feet").value] = [answer.scale, false, ""];
  if (attached) attach(...attached); // a measurement that waits in the form takes the new scale
  choose(afterScale);
  holder.focus({ preventScroll: true }); // the box that had the focus is gone
}

// Saving a comment or an answer loads the page again, and the reader should not lose their place.
function keepTheView() {
  const here = `${location.pathname} ${about.turn}`;
  const [was, center, zoom] = JSON.parse(sessionStorage.getItem("view")) ?? [];
  if (was === here) map.setView(center, zoom, { animate: false });
  sessionStorage.removeItem("view");
  addEventListener("submit", ({ target, defaultPrevented }) => {
    if (!defaultPrevented && target.getAttribute("method") === "post") sessionStorage.setItem("view", JSON.stringify([here, map.getCenter(), map.getZoom()]));
  });
}

keepTheView();
showWithTiles();
about.marks.forEach(drawMark);
const found = L.featureGroup(about.found.map((box) => boxOf(box, { color: "#c2850c", fillColor: "#ffbe2e", fillOpacity: 0.4 }))).addTo(map);
if (about.found.length) map.fitBounds(found.getBounds().pad(0.3), { maxZoom: 0.4, animate: false });
if (about.stamp) boxOf(about.stamp, { color: GRAY, dashArray: "6" }).bindTooltip("Stamp", { permanent: true, direction: "center" }).addTo(map);

map.on("click", ({ latlng }) => add(latlng));
map.on("mousemove", ({ latlng }) => tool && redraw(toSheet(latlng)));
holder.addEventListener("keydown", (event) => {
  if (event.key === "Escape") choose(tool);
  if (event.key !== "Enter" || event.target !== holder) return;
  event.preventDefault();
  add(map.getCenter());
});
for (const button of document.querySelectorAll("[data-tool]")) {
  button.addEventListener("click", (event) => {
    choose(button.dataset.tool);
    if (!event.detail) holder.focus(); // it was pressed from the keyboard
  });
}
byId("scale").addEventListener("submit", setScale);
byId("stamp")?.addEventListener("submit", (event) => {
  if (points.length || event.target.elements.sheets.value === "clear") return;
  event.preventDefault();
  say(`The stamp has no place yet. ${ASKS.stamp}`);
  holder.focus();
});
byId("keep")?.addEventListener("click", comment);
byId("detach")?.addEventListener("click", () => {
  choose(tool);
  attach("", []);
  commentForm.elements.text.focus();
});
byId("undo").addEventListener("click", () => {
  points.pop();
  respond();
  if (byId("measured").hidden) holder.focus();
});
choose("");
