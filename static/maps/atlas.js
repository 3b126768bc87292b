// The one map. Its filters and its list are the page's own form and links, which work without it.

import { follow, getJson, ground, make } from "./ground.js";
import { marks } from "./marks.js";

const [OUTLINES_FROM_ZOOM, CLOSE_ZOOM, MOST_IN_A_POPUP] = [15.5, 17.5, 30];
const atlas = document.querySelector(".atlas");
const [form, holder, list, status, round] = ["form", ".map", "#list", "#map-status", "#round"].map((selector) => atlas.querySelector(selector));
const chosenPonds = new Set(new URLSearchParams(location.search).getAll("pond"));
let [places, siteLots, latest, opener] = [[], new Set(), 0, null];

const { map, parcels, redraw } = ground(holder, {
  hasParcels: () => form.querySelector("[value=parcels]").checked,
  lotStyle: ({ properties }) => (siteLots.has(properties.number) ? { color: "#936f38", weight: 1.5, fillColor: "#ffd98a", fillOpacity: 0.55 } : {}),
});
const outlines = L.geoJSON(null, { interactive: false, style: { color: "#005ea2", weight: 1.5, fillColor: "#73b3e7", fillOpacity: 0.85 } }).addTo(map);
const hasOutlines = () => map.getZoom() >= OUTLINES_FROM_ZOOM && form.querySelector("[value=pond]").checked;
const refillOutlines = follow(map, `${atlas.dataset.outlines}?`, [outlines], hasOutlines, () => {});
const show = marks(map, choose);

function card(name, href, ...lines) {
  const content = make("div", { className: "map-card" });
  content.append(href ? make("a", { href, textContent: name }) : name, ...lines.filter(Boolean).map((textContent) => make("p", { textContent })));
  return content;
}

function addToRound(pond) {
  chosenPonds.add(String(pond.id));
  const link = round.querySelector("a");
  link.search = new URLSearchParams([...[...chosenPonds].map((id) => ["pond", id]), ["to", new URLSearchParams(location.search).get("to") ?? ""]]);
  round.hidden = false;
  round.querySelector("span").textContent = `${pond.name} was added, which makes ${chosenPonds.size}.`;
  map.closePopup();
}

function cardOf(place) {
  const href = atlas.dataset[place.group === "pond" ? "pond" : "case"].replace("/0/", `/${place.id}/`);
  const content = card(place.name, href, place.address, place.status);
  if (round && place.group === "pond") content.append(make("button", { className: "link", textContent: "Add it to a round", onclick: () => addToRound(place) }));
  return content;
}

function open(at, cards) {
  const content = make("div");
  content.append(...cards);
  map.closePopup();
  opener = document.activeElement;
  L.popup({ maxHeight: 240, minWidth: 190, maxWidth: 250, offset: [0, -8] }).setLatLng(at).setContent(content).openOn(map);
  content.querySelector("a")?.focus({ preventScroll: true });
}

// A cluster is opened by zooming in on it, unless its places are on one spot.
function choose(members) {
  const bounds = L.latLngBounds(members.map(({ at }) => at));
  const isOneSpot = bounds.getNorthWest().distanceTo(bounds.getSouthEast()) < 10;
  if (isOneSpot || map.getZoom() >= map.getMaxZoom()) return open(members[0].at, members.slice(0, MOST_IN_A_POPUP).map(cardOf));
  holder.focus({ preventScroll: true });
  map.setView(bounds.getCenter(), Math.max(Math.min(map.getBoundsZoom(bounds, false, [120, 120]), CLOSE_ZOOM), map.getZoom() + 1));
}

async function loadPoints(query, fits) {
  const asked = ++latest;
  const found = await getJson(`${atlas.dataset.points}?${query}`);
  if (asked !== latest) return;
  places = found.places.map(([group, id, name, address, status, isUrgent, ...at]) => ({ group, id, name, address, status, isUrgent, at: L.latLng(at) }));
  siteLots = new Set(found.lots);
  for (const count of form.querySelectorAll("[data-count]")) count.textContent = (places.filter(({ group }) => group === count.dataset.count).length || "").toLocaleString("en-US");
  status.textContent = `${places.length.toLocaleString("en-US")} on the map${found.unplaced ? `, and ${found.unplaced.toLocaleString("en-US")} more in the list alone` : ""}.`;
  if (fits && places.length) map.fitBounds(L.latLngBounds(places.map(({ at }) => at)), { padding: [20, 20], maxZoom: 17, animate: false });
  show(places);
  await Promise.all([redraw(), refillOutlines()]);
}

async function loadList(query) {
  history.replaceState(null, "", `?${query}`);
  const page = new DOMParser().parseFromString(await (await fetch(`?${query}`)).text(), "text/html");
  if (location.search !== `?${query}`) return;
  list.replaceChildren(...page.getElementById("list").children);
  list.scrollTop = 0;
}

const sayItFailed = () => (status.textContent = "The map could not be brought up to date. Load the page again.");

function filter(fits) {
  const query = new URLSearchParams(new FormData(form));
  if (new URLSearchParams(location.search).get("to")) query.set("to", new URLSearchParams(location.search).get("to"));
  map.closePopup();
  Promise.all([loadPoints(query, fits), loadList(query)]).catch(sayItFailed);
}

form.addEventListener("change", ({ target }) => target.name !== "q" && filter(false));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  filter(true);
});
list.addEventListener("click", (event) => {
  if (event.target.matches("nav a")) {
    event.preventDefault();
    loadList(event.target.search.slice(1)).then(() => list.focus(), sayItFailed);
  }
  const place = places.find(({ group, id }) => group + id === event.target.dataset.place);
  if (!place) return;
  holder.scrollIntoView({ block: "nearest" });
  map.setView(place.at, Math.max(map.getZoom(), 17), { animate: false });
  open(place.at, [cardOf(place)]);
});
parcels.on("click", ({ latlng, layer: { feature: { properties: lot } } }) => open(latlng, [card(`Parcel ${lot.number}`, lot.link, lot.address, `${+lot.acres.toFixed(2)} acres`, lot.owner)]));
holder.addEventListener("keydown", ({ key }) => key === "Escape" && map.closePopup());
map.on("moveend", refillOutlines).on("popupclose", ({ popup }) => {
  if (popup.getElement().contains(document.activeElement)) (opener?.isConnected ? opener : holder).focus({ preventScroll: true });
});
loadPoints(location.search.slice(1), true).catch(sayItFailed);
