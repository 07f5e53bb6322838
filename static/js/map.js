// Draws the shapes that the page lists. Each has a tick box, and the colour of the swatch beside it.

const element = document.getElementById("map");
if (element) draw(JSON.parse(document.getElementById("drawing").textContent));

function draw({ shapes, tiles, credit }) {
  const map = L.map(element, { maxZoom: 21 });
  map.attributionControl.setPrefix(false);
  L.control.scale({ imperial: false }).addTo(map);

  const layers = [...document.querySelectorAll("[data-shape]")].map((box) => {
    const className = `shape ${box.nextElementSibling.classList[1]}`;
    const layer = L.geoJSON(shapes[box.dataset.shape], { style: { className }, interactive: false });
    const show = () => (box.checked ? layer.addTo(map) : layer.remove());
    box.addEventListener("change", show);
    return { layer, show, isOurs: box.dataset.shape.startsWith("layer-") };
  });
  const ours = L.featureGroup(layers.filter((each) => each.isOurs).map((each) => each.layer));
  map.fitBounds(ours.getBounds(), { padding: [60, 60], maxZoom: 18 });
  for (const { show } of layers) show();

  if (tiles) {
    // Leaflet takes the credit as HTML. Tile servers want to know the site, but not the review.
    const attribution = Object.assign(document.createElement("span"), { textContent: credit }).innerHTML;
    L.tileLayer(tiles, { attribution, maxZoom: 21, maxNativeZoom: 19, referrerPolicy: "origin" })
      .on("tileerror", () => (document.getElementById("no-tiles").hidden = false))
      .addTo(map);
  }
}
