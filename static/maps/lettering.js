// The names of streets and waters, and house numbers, on a canvas over the ground.

const NUMBERS_FROM_ZOOM = 17;
const FONT = '"Source Sans Pro Web", Helvetica, Arial, sans-serif';
const STEP = 4; // pixels between the points of a line that are tried

const titled = (name) => name.toLowerCase().replace(/(^|\s)\S/g, (letter) => letter.toUpperCase());

// Return the points of a line that are in view, at even steps, in runs with no gap.
function runsInView(map, corners) {
  const [view, runs] = [L.bounds([12, 12], map.getSize().subtract([12, 12])), [[]]];
  const points = corners.map((corner) => map.latLngToContainerPoint(corner));
  let along = 0;
  for (const [at, to] of points.slice(1).entries()) {
    const [from, length] = [points[at], points[at].distanceTo(to)];
    for (; along < length; along += STEP) {
      const point = from.add(to.subtract(from).multiplyBy(along / length));
      if (view.contains(point)) runs.at(-1).push(point);
      else if (runs.at(-1).length) runs.push([]);
    }
    along -= length;
  }
  return runs;
}

export function lettering(map, { streets, streams, parcels }) {
  const canvas = L.DomUtil.create("canvas", "lettering leaflet-zoom-hide", map.createPane("lettering"));
  const pen = canvas.getContext("2d");
  let taken = [];

  function write(words, at, angle, color) {
    pen.save();
    pen.translate(at.x, at.y);
    pen.rotate(angle);
    pen.strokeText(words, 0, 1);
    pen.fillStyle = color;
    pen.fillText(words, 0, 1);
    pen.restore();
  }

  // Write a name on the straight stretch nearest the middle of a run that nothing else has taken.
  function writeAlong(name, run, color) {
    const steps = Math.ceil(pen.measureText(name).width / STEP);
    const starts = [...Array(Math.max(run.length - steps, 0)).keys()];
    const middle = starts.length / 2;
    for (const start of starts.sort((one, other) => Math.abs(one - middle) - Math.abs(other - middle))) {
      const stretch = run.slice(start, start + steps + 1);
      const [from, to] = [stretch[0], stretch.at(-1)].sort((one, other) => one.x - other.x);
      if (from.distanceTo(to) < 0.98 * steps * STEP) continue;
      if (stretch.some((point) => taken.some((other) => other.distanceTo(point) < 17))) continue;
      taken.push(...stretch);
      write(name, from.add(to).divideBy(2).add(stretch[steps >> 1]).divideBy(2), Math.atan2(to.y - from.y, to.x - from.x), color);
      return true;
    }
    return false;
  }

  function nameLines(layer, font, color) {
    const named = new Set();
    pen.font = `${font} ${FONT}`;
    layer.eachLayer((line) => {
      const name = titled(line.feature.properties.number);
      if (!name || named.has(name) || !line.feature.geometry.type.endsWith("LineString")) return;
      const parts = L.LineUtil.isFlat(line.getLatLngs()) ? [line.getLatLngs()] : line.getLatLngs();
      if (parts.flatMap((part) => runsInView(map, part)).some((run) => writeAlong(name, run, color))) named.add(name);
    });
  }

  function numberHouses() {
    pen.font = `11px ${FONT}`;
    parcels.eachLayer(({ feature: { properties: lot } }) => {
      const house = lot.address.match(/^\S*\d\S*/)?.[0];
      if (house) write(house, map.latLngToContainerPoint([lot.latitude, lot.longitude]), 0, "#5c5a50");
    });
  }

  function letter() {
    const size = map.getSize();
    [canvas.width, canvas.height] = [size.x * devicePixelRatio, size.y * devicePixelRatio];
    Object.assign(canvas.style, { width: `${size.x}px`, height: `${size.y}px` });
    L.DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3, strokeStyle: "#ffffffd9" });
    taken = [];
    map.eachLayer((layer) => layer instanceof L.Marker && taken.push(map.latLngToContainerPoint(layer.getLatLng())));
    nameLines(streams, "italic 13px", "#1a4480");
    nameLines(streets, map.getZoom() < 16 ? "11px" : "13px", "#3d4551");
    if (map.getZoom() >= NUMBERS_FROM_ZOOM) numberHouses();
  }

  let frame = 0;
  return () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(letter); // after the marks have moved, and once for many calls
  };
}
