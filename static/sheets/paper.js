// A sheet in Leaflet. A place is in points from the top left corner of the sheet before the viewer rotates it.

const ASK_AGAIN_MS = 700;
const RELOAD = "Reload the page to try again.";

// The portal draws a document's tiles for one request at a time, and answers the others at once with 202.
// Returns why the tile cannot be shown, if it cannot.
async function askUntilDrawn(tile) {
  if (tile.dataset.askedAgain) return RELOAD;
  tile.dataset.askedAgain = "yes";
  const url = tile.src;
  let answer;
  do {
    await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
    if (!tile.isConnected) return; // the view has moved on
    answer = await fetch(url).catch(() => null);
  } while (answer?.status === 202);
  if (!answer?.ok) return answer?.status === 422 ? answer.text() : RELOAD;
  tile.src = `${url}&again`; // a browser remembers the address that failed
}

// The words lie over the sheet, so that it does not move under a pointer.
function tellOfFailures(layer, map) {
  const [failed, corner] = [new Map(), L.control({ position: "bottomleft" })];
  const words = Object.assign(document.createElement("p"), { className: "notice notice--warning" });
  corner.onAdd = () => Object.assign(document.createElement("div"), { role: "status" });
  corner.addTo(map);
  function show() {
    const [why] = failed.values();
    words.textContent = `Part of this sheet stays blurry. ${why}`;
    corner.getContainer().replaceChildren(...(why ? [words] : []));
  }
  layer.on("tileunload", ({ tile }) => failed.delete(tile) && show());
  layer.on("tileerror", async ({ tile }) => {
    const why = await askUntilDrawn(tile);
    if (!(why && tile.isConnected)) return;
    failed.set(tile, why);
    show();
  });
}

export function paper(holder, { size: [width, height], turn = 0, picturePx = 2048, tilePx = 1024, zooms = [1, 2] }) {
  const px = picturePx / Math.max(width, height);
  const turned = { 0: (x, y) => [x, y], 90: (x, y) => [height - y, x], 180: (x, y) => [width - x, height - y], 270: (x, y) => [y, width - x] };
  const unturned = { 0: turned[0], 90: (x, y) => [y, height - x], 180: turned[180], 270: (x, y) => [width - y, x] };
  const within = (value, most) => Math.min(Math.max(value, 0), most);

  function toMap(point) {
    const [x, y] = turned[turn](...point);
    return L.latLng(-y * px, x * px);
  }

  function toSheet({ lat, lng }) {
    const [x, y] = unturned[turn](lng / px, -lat / px);
    return [within(x, width), within(y, height)];
  }

  const bounds = L.latLngBounds([toMap([0, 0]), toMap([width, height])]);
  const options = { crs: L.CRS.Simple, minZoom: -4, maxZoom: 3.5, zoomSnap: 0, zoomDelta: 0.75, wheelPxPerZoomLevel: 90 };
  const map = L.map(holder, { ...options, attributionControl: false, maxBounds: bounds.pad(0.6) }).fitBounds(bounds);
  map.createPane("picture").style.zIndex = 150; // under the tiles, which sharpen it as they arrive
  const picture = L.imageOverlay("data:,", bounds, { pane: "picture", alt: "" });

  function showWithTiles() {
    picture.setUrl(`${holder.dataset.picture}?turn=${turn}`).addTo(map);
    const tiles = holder.dataset.picture.replace("picture/", `tiles/{z}/{x}/{y}/?turn=${turn}`);
    const inside = L.latLngBounds(bounds.getNorthWest(), [bounds.getSouth() + 0.01, bounds.getEast() - 0.01]);
    const layer = L.tileLayer(tiles, { tileSize: tilePx, bounds: inside, minZoom: zooms[0], maxNativeZoom: zooms.at(-1), updateWhenZooming: false });
    tellOfFailures(layer, map);
    layer.addTo(map);
  }

  return { map, picture, toMap, toSheet, showWithTiles };
}
