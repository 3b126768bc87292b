// The marks in view. Those that would overlap become one cluster, so there are never many, and each is a button.

import { make } from "./ground.js";

const [REACH, MANY] = [36, 500]; // a mark's width in pixels, and the count of places that calls for more room
const COLORS = { problem: "#b50909", site: "#162e51", pond: "#0076d6" };

// Gather places around the first of them that is met, looking only in the squares next to each.
function gather(map, places) {
  const [squares, clusters] = [new Map(), []];
  const reach = places.length > MANY ? 1.7 * REACH : REACH;
  for (const place of places) {
    const point = map.project(place.at);
    const { x, y } = point.divideBy(reach).floor();
    const near = [-1, 0, 1].flatMap((across) => [-1, 0, 1].flatMap((down) => squares.get(`${x + across} ${y + down}`) ?? []));
    const joined = near.find((cluster) => cluster.point.distanceTo(point) < reach);
    if (joined) {
      joined.members.push(place);
      continue;
    }
    clusters.push({ point, at: place.at, members: [place] });
    squares.set(`${x} ${y}`, [...(squares.get(`${x} ${y}`) ?? []), clusters.at(-1)]);
  }
  return clusters;
}

function iconOf(members) {
  const urgent = members.some((place) => place.isUrgent) ? " mark--urgent" : "";
  if (members.length === 1) return make("span", { className: `mark mark--${members[0].group}${urgent}` });
  const ring = make("span", { className: `cluster${urgent}` });
  let share = 0;
  const arcs = Object.entries(COLORS).map(([group, color]) => `${color} 0 ${(share += members.filter((place) => place.group === group).length / members.length)}turn`);
  ring.style.background = `conic-gradient(${arcs})`;
  ring.append(make("span", { textContent: members.length < 1000 ? members.length : `${Math.floor(members.length / 1000)}k` }));
  return ring;
}

// `choose` is called with a mark's places when it is pressed. The result takes the places to show.
export function marks(map, choose) {
  let [places, clusters, drawn] = [[], [], new Map()];

  function markerOf({ at, members }) {
    const title = members.length === 1 ? `${members[0].name}. ${members[0].status}` : `${members.length} places, near ${members[0].name}`;
    const marker = L.marker(at, { title, icon: L.divIcon({ html: iconOf(members), className: "pin", iconSize: [36, 36] }), riseOnHover: true }).addTo(map);
    marker.getElement().ariaLabel = title;
    return marker.on("click", () => choose(members)).on("keydown", ({ originalEvent: key }) => {
      if (key.key !== "Enter" && key.key !== " ") return;
      key.preventDefault();
      choose(members);
    });
  }

  // A mark that stays in view is kept, so that it keeps the focus.
  function draw() {
    const view = map.getBounds().pad(0.05);
    const next = new Map(clusters.filter(({ at }) => view.contains(at)).map((cluster) => [cluster, drawn.get(cluster) ?? markerOf(cluster)]));
    for (const [cluster, marker] of drawn) if (!next.has(cluster)) marker.remove();
    drawn = next;
  }

  map.on("zoomend", () => (clusters = gather(map, places))).on("moveend", draw);
  return (shown) => {
    clusters = gather(map, (places = shown));
    draw();
  };
}
