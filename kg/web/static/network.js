// Draws the network. The sliders fetch the page for another period, and nodes that stay keep their places.
const form = document.getElementById("choices");
const container = document.getElementById("network");
const size = (node) => 14 + 7 * Math.sqrt(node.data("degree"));
const cy = cytoscape({
  container,
  maxZoom: 1.5,
  style: [
    { selector: "node", style: { label: "data(label)", width: size, height: size, "background-color": "#0072b2", "font-size": 19, color: "#22272e", "text-outline-color": "#fff", "text-outline-width": 2, "min-zoomed-font-size": 5 } },
    { selector: "node[kind != 'person']", style: { shape: "round-rectangle", "background-color": "#9c2f22" } },
    { selector: "node[color]", style: { "background-color": "data(color)" } },
    { selector: "edge", style: { width: (tie) => Math.min(8, 2 * Math.sqrt(tie.data("weight"))), "line-color": "#a3aab3", "target-arrow-color": "#a3aab3" } },
    { selector: "edge[grade = 'possible']", style: { "line-style": "dashed" } },
    { selector: "edge[grade = 'undated']", style: { "line-style": "dotted" } },
    { selector: ".directed", style: { "curve-style": "bezier", "target-arrow-shape": "triangle" } },
    { selector: ".faded", style: { opacity: 0.15 } },
  ],
});
const places = new Map();

function draw() {
  const { nodes = [], edges = [], directed } = JSON.parse(document.getElementById("result").dataset.drawing ?? "{}");
  for (const node of cy.nodes()) places.set(node.id(), node.position());
  const allPlaced = nodes.every((node) => places.has(node.data.id));
  if (allPlaced) for (const node of nodes) node.position = places.get(node.data.id);
  else places.clear();
  container.hidden = !nodes.length;
  cy.elements().remove();
  cy.add([...nodes, ...edges]).edges().toggleClass("directed", Boolean(directed));
  if (!allPlaced) cy.resize().fit(undefined, 20);
}

let pending;
async function refresh() {
  pending?.abort();
  pending = new AbortController();
  const address = `?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`;
  const html = await fetch(address, { signal: pending.signal }).then((answer) => answer.text(), () => null);
  if (html === null) return;
  document.getElementById("result").replaceWith(new DOMParser().parseFromString(html, "text/html").getElementById("result"));
  history.replaceState(null, "", address);
  draw();
}

let timer;
const sliders = [...form.querySelectorAll("[type=range]")];
for (const moved of sliders) {
  moved.addEventListener("input", () => {
    if (sliders[0].valueAsNumber > sliders[1].valueAsNumber) for (const slider of sliders) slider.value = moved.value;
    for (const slider of sliders) {
      const year = slider.value === slider.dataset.open ? "" : slider.value;
      form.elements[slider.dataset.name].value = year;
      slider.closest("label").querySelector("b").textContent = year || "any year";
    }
    clearTimeout(timer);
    timer = setTimeout(refresh, 120);
  });
}
cy.on("tap", "node", ({ target }) => location.assign(`/entity/${target.id()}`));
cy.on("tap", "edge", ({ target }) => location.assign(target.data("href")));
cy.on("mouseover", "node", ({ target }) => cy.elements().not(target.closedNeighborhood()).addClass("faded"));
cy.on("mouseout", "node", () => cy.elements().removeClass("faded"));
draw();
