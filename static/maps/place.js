// A click on the map gives a place its latitude and longitude.

import { ground, SOMERSET } from "./ground.js";

const { map } = ground(document.querySelector(".map"));
const [latitude, longitude] = ["id_latitude", "id_longitude"].map((id) => document.getElementById(id));
const mark = L.circleMarker(SOMERSET, { radius: 10, color: "#fff", weight: 2, fillColor: "#162e51", fillOpacity: 1 });
const follow = () => {
  const at = [latitude, longitude].map((box) => parseFloat(box.value));
  if (at.every(Number.isFinite)) map.panTo(mark.setLatLng(at).addTo(map).getLatLng());
};
map.on("click", ({ latlng }) => {
  [latitude.value, longitude.value] = [latlng.lat.toFixed(6), latlng.lng.toFixed(6)];
  follow();
});
for (const box of [latitude, longitude]) box.addEventListener("change", follow);
follow();
