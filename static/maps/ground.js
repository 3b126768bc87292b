// What every map stands on: any background, and the Village's own parcels, streets and waters.

import { lettering } from "./lettering.js";

export const SOMERSET = [45.1244, -92.6735];
const MOST_DRAWN = 4000; // the server sends no more of one layer
const [PARCELS_WITHIN, LAYERS_WITHIN] = [25e6, 900e6]; // square meters in view
const STREET_METERS = 12;

export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export async function getJson(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.json();
}

function areaInView(map) {
  const view = map.getBounds();
  return view.getNorthWest().distanceTo(view.getNorthEast()) * view.getNorthWest().distanceTo(view.getSouthWest());
}

// Keep some layers filled with the features around the view. They are fetched only once it leaves what they hold.
export function follow(map, url, layers, isWanted, drawn) {
  let [held, latest] = [null, 0];
  return async function refill() {
    if (isWanted() && held?.contains(map.getBounds())) return;
    const [asked, box] = [++latest, map.getBounds().pad(0.25)];
    const { features } = isWanted() ? await getJson(`${url}box=${box.toBBoxString()}`) : {};
    if (asked !== latest) return;
    held = features?.length < MOST_DRAWN ? box : null; // only some of them would mislead
    for (const layer of layers) layer.clearLayers().addData(held ? features : []);
    drawn();
  };
}

export function ground(holder, { lotStyle = () => ({}), hasParcels = () => true } = {}) {
  const { tiles, credit, closestZoom, features } = holder.dataset;
  const options = { renderer: L.canvas({ tolerance: 2, padding: 0.25 }), minZoom: 8, maxZoom: 19, zoomSnap: tiles ? 1 : 0.25, attributionControl: false };
  const map = L.map(holder, options).setView(SOMERSET, 15);
  L.control.scale({ metric: false }).addTo(map);
  if (credit) L.control.attribution({ prefix: false }).addAttribution(credit).addTo(map);
  // OpenStreetMap asks to be told which site is using it, which the portal's own policy would hide.
  if (tiles) L.tileLayer(tiles, { maxZoom: 19, maxNativeZoom: Number(closestZoom), referrerPolicy: "origin" }).addTo(map);

  const streetWidth = () => Math.max(2.5, (STREET_METERS * 2 ** map.getZoom()) / 110_000);
  const scenery = (style) => L.geoJSON(null, { style, interactive: false, filter: ({ geometry }) => !geometry.type.endsWith("Point") }).addTo(map);
  const lotLine = () => ({ color: tiles ? "#a9aeb1" : "#c6c1ae", weight: map.getZoom() < 16 ? 0.6 : 1, fillColor: "#f5f3ea", fillOpacity: tiles ? 0 : 1 });
  const parcels = L.geoJSON(null, { style: (lot) => ({ ...lotLine(), ...lotStyle(lot) }) }).addTo(map);
  const wetlands = scenery({ color: "#6fa583", weight: 1, dashArray: "3 3", fillColor: "#b9dcc4", fillOpacity: tiles ? 0.3 : 0.8 });
  const streams = scenery(({ geometry }) => ({ color: "#aad3ea", weight: geometry.type.endsWith("Polygon") ? 1 : streetWidth() * 0.7, fillOpacity: 1 }));
  const curbs = scenery(() => ({ color: "#c4c0b3", weight: streetWidth() + 2, fill: false }));
  const streets = scenery(() => ({ color: "#fff", weight: streetWidth(), fill: false }));
  const letter = lettering(map, { streets, streams, parcels });

  function restack() {
    for (const layer of [streets, curbs, streams, wetlands, parcels]) layer.resetStyle().bringToBack();
    parcels.eachLayer((lot) => lotStyle(lot.feature).color || lot.bringToBack()); // under any that stands out
    letter();
  }

  const isNear = () => areaInView(map) < LAYERS_WITHIN;
  const refills = Object.entries({
    parcels: [[parcels], () => hasParcels() && areaInView(map) < PARCELS_WITHIN],
    wetlands: [[wetlands], isNear],
    ...(tiles ? {} : { streams: [[streams], isNear], streets: [[curbs, streets], isNear] }),
  }).map(([name, [layers, isWanted]]) => follow(map, `${features}?layer=${name}&`, layers, isWanted, restack));
  const refill = () => Promise.all(refills.map((one) => one()));

  map.on("moveend", refill).on("moveend", letter).on("zoomend", restack);
  setTimeout(refill); // once the caller has chosen the first view
  return { map, parcels, redraw: () => refill().then(restack) };
}
