// Each click on the map adds a corner to a practice's outline.

import { crossesItself } from "../sheets/shapes.js";
import { ground } from "./ground.js";

const holder = document.querySelector(".map");
const box = document.getElementById("id_outline");
const { map } = ground(holder);
const shape = L.polygon([], { color: "#005ea2", interactive: false }).addTo(map);
const corners = () => box.value.split("\n").map((line) => line.trim().split(/[,\s]+/).map(parseFloat)).filter((corner) => corner.length === 2 && corner.every(Number.isFinite));

const CROSSED = "The outline crosses itself. List its corners in turn around its edge.";
const warning = Object.assign(document.createElement("p"), { className: "usa-error-message", role: "status" });
holder.after(warning); // below, so that the map does not move under the pointer

function redraw() {
  const points = corners();
  shape.setLatLngs(points);
  warning.textContent = points.length > 2 && crossesItself(points) ? CROSSED : "";
}

box.addEventListener("input", redraw);
map.on("click", ({ latlng }) => {
  box.value = `${box.value.trim()}\n${latlng.lat.toFixed(6)}, ${latlng.lng.toFixed(6)}`.trim();
  box.dispatchEvent(new Event("input", { bubbles: true }));
});
redraw();
if (corners().length) map.fitBounds(shape.getBounds());
else if (holder.dataset.at) map.setView(holder.dataset.at.split(","), 18);
