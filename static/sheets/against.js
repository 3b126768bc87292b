// Two versions of a sheet: one over the other, and side by side. All three move together.

import { paper } from "./paper.js";

const numbers = (text) => text.split(",").map(Number);
const [overlay, ...sides] = [...document.querySelectorAll(".sheet")].map((holder) => paper(holder, { size: numbers(holder.dataset.size) }));
const { picture, shift } = document.getElementById("overlay").dataset;
let [across, down] = numbers(shift);

function showOverlay() {
  const query = `?across=${across}&down=${down}`;
  overlay.picture.setUrl(picture + query).addTo(overlay.map);
  history.replaceState(null, "", query);
}

for (const link of document.querySelectorAll("[data-nudge]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const [x, y] = numbers(link.dataset.nudge).map((step) => step * (event.shiftKey ? 10 : 1));
    [across, down] = [across + x, down + y];
    showOverlay();
  });
}

const maps = [overlay, ...sides].map((view) => view.map);
const startingZooms = new Map(maps.map((map) => [map, map.getZoom()]));
let following = false;
for (const map of maps) {
  map.on("moveend", () => {
    if (following) return;
    following = true;
    const closer = map.getZoom() - startingZooms.get(map);
    for (const other of maps) if (other !== map) other.setView(map.getCenter(), startingZooms.get(other) + closer, { animate: false });
    following = false;
  });
}

showOverlay();
for (const side of sides) side.showWithTiles();
