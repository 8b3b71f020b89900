// Places on Natural Earth's coastlines. There are no borders, since today's would be wrong for the sources.
const element = document.getElementById("map");
const points = JSON.parse(element.dataset.points);
const map = L.map(element, { preferCanvas: true, minZoom: 1, maxZoom: 9, scrollWheelZoom: false });
map.attributionControl.setPrefix("Leaflet").addAttribution("Natural Earth, GeoNames, cpca");
// The first view leaves out the twentieth of the count that lies furthest each way, or a few people abroad would make China a dot.
function middle(axis) {
  const values = points.flatMap((point) => Array(point.rows ?? 1).fill(point[axis])).sort((one, other) => one - other);
  const outliers = Math.floor(values.length / 20);
  return [values[outliers], values.at(-1 - outliers)];
}
const [[south, north], [west, east]] = ["latitude", "longitude"].map(middle);
map.fitBounds([[south, west], [north, east]], { maxZoom: 5, padding: [60, 60] });

const world = await (await fetch("/static/libraries/world-atlas/land-50m.json")).json();
const land = topojson.feature(world, world.objects.land);
// A coast that crosses the date line carries on beyond it, and does not jump across the map.
for (const ring of land.features[0].geometry.coordinates.flat()) {
  ring.forEach((point, n) => { if (n) point[0] -= 360 * Math.round((point[0] - ring[n - 1][0]) / 360); });
  const shift = 360 * Math.round(ring.reduce((sum, [x]) => sum + x, 0) / ring.length / 360);
  for (const point of ring) point[0] -= shift;
}
L.geoJSON(land, { interactive: false, style: { color: "#b9b3a4", weight: 1, fillColor: "#faf8f3", fillOpacity: 1 } }).addTo(map);

const most = Math.max(...points.map((point) => point.rows ?? 1));
const radiusOf = (number) => Math.min(4 * Math.sqrt(most), 26) * Math.sqrt(number / most);
const labelled = points.map((point) => {
  const radius = point.rows ? radiusOf(point.rows) : 7;
  const label = Object.assign(document.createElement("span"), { textContent: `${point.place} ${point.rows ?? ""}` });
  const fillOpacity = point.precision === "area" ? 0.12 : 0.55;
  return L.circleMarker([point.latitude, point.longitude], { radius, color: "#9c2f22", weight: 1, fillOpacity })
    .bindTooltip(label, { direction: "right", offset: [radius, 0] })
    .on("click", () => point.place_id && location.assign(`/entity/${point.place_id}`))
    .addTo(map);
});
labelled[0].openTooltip();

if (points[0].rows) {
  const key = L.control({ position: "bottomleft" });
  key.onAdd = () => {
    const box = L.DomUtil.create("div", "map-key");
    for (const number of new Set([1, Math.ceil(most / 4), most])) {
      const row = L.DomUtil.create("div", "", box);
      const size = `${2 * radiusOf(number)}px`;
      Object.assign(L.DomUtil.create("span", "", row).style, { width: size, height: size });
      row.append(number.toLocaleString("en"));
    }
    return box;
  };
  key.addTo(map);
}
