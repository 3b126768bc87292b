// Picking a parcel fills in what the county knows. It never overwrites what someone typed.

import { getJson, ground, make } from "./ground.js";

const picker = document.getElementById("parcel-picker");
const numbers = document.getElementById(picker.dataset.into);
const [words, status, list, holder] = ["input", "[role=status]", "ul", ".map"].map((selector) => picker.querySelector(selector));
const { elements } = numbers.form;
const picked = new Map();
let [view, pickedAcres, timer] = [null, 0, null];

function set(box, value) {
  box.value = value;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

const isListed = (number) => numbers.value.replace(/\D/g, "").includes(number.replace(/\D/g, ""));

// False if someone typed an area of their own.
function addAcres(acres) {
  if (!elements.acres || Number(elements.acres.value) !== pickedAcres) return false;
  set(elements.acres, (pickedAcres = +(pickedAcres + acres).toFixed(4)) || "");
  return true;
}

// A parcel that leaves the list takes along what it filled in, since the fee rests on the acres.
function forgetUnlisted() {
  for (const [number, { shape, filled, acres }] of picked) {
    if (isListed(number)) continue;
    picked.delete(number);
    shape.remove();
    addAcres(-acres);
    for (const [box, value] of filled) if (box.value === value) set(box, "");
    status.textContent = `${number} was taken off.`;
  }
}

function pick(feature) {
  const { properties: parcel } = feature;
  list.replaceChildren();
  if (picked.has(parcel.number)) {
    set(numbers, numbers.value.split(/\s*,\s*/).filter((number) => number !== parcel.number).join(", "));
    return forgetUnlisted();
  }
  if (isListed(parcel.number)) return (status.textContent = `${parcel.number} is already listed.`);
  const [shape, filled] = [L.geoJSON(feature, { interactive: false, style: { color: "#005ea2" } }).addTo(view.map), []];
  view.map.fitBounds(shape.getBounds(), { maxZoom: 17 });
  set(numbers, [numbers.value.trim(), parcel.number].filter(Boolean).join(", "));
  for (const [part, name] of Object.entries(JSON.parse(picker.dataset.fills))) {
    const box = elements[name];
    if (!box || box.value || !parcel[part]) continue;
    set(box, parcel[part]);
    filled.push([box, box.value]);
  }
  const isCounted = addAcres(parcel.acres);
  picked.set(parcel.number, { shape, filled, acres: isCounted ? parcel.acres : 0 });
  const check = elements.acres && !isCounted ? "The site's area below was left as it is." : "Check that against the deed.";
  const owned = parcel.owner ? ` The county lists ${parcel.owner}, ${parcel.mailing_address}.` : "";
  status.textContent = `${parcel.number} was added, with ${parcel.acres} acres by the county's map. ${check}${owned} Pick it again to take it off.`;
}

async function search() {
  const typed = words.value;
  const { features } = await getJson(`${holder.dataset.features}?${new URLSearchParams({ q: typed })}`);
  if (typed !== words.value) return;
  status.textContent = features.length ? `${features.length} found.` : typed && "None found. You can still type the number above.";
  list.replaceChildren(
    ...features.map((feature) => {
      const { address, number } = feature.properties;
      const line = make("li");
      line.append(make("button", { type: "button", className: "link", textContent: `${address || "No address"}, ${number}`, onclick: () => pick(feature) }));
      return line;
    }),
  );
}

picker.addEventListener("toggle", () => {
  if (view) return;
  view = ground(holder);
  view.parcels.on("click", ({ layer }) => pick(layer.feature));
});
numbers.addEventListener("change", forgetUnlisted);
words.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
words.addEventListener("input", (event) => {
  event.stopPropagation(); // it is no answer of the form's
  clearTimeout(timer);
  timer = setTimeout(search, 250);
});
