// Draws a network. Nodes, ties and names keep their size on the screen, so zooming in makes room for more names.
const FONT = 13;
const container = document.getElementById("network");
const cy = cytoscape({ container, minZoom: 0.02, maxZoom: 30, boxSelectionEnabled: false, autounselectify: true });
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${FONT}px sans-serif` });
const places = new Map();
let tieAddress;

// Each name is shown unless it would cover that of a node with more ties.
function chooseNames() {
  const taken = [];
  const rank = (node) => (node.data("ego") ? Infinity : node.data("degree"));
  for (const node of cy.nodes().sort((one, other) => rank(other) - rank(one))) {
    const { x, y } = node.renderedPosition();
    const box = { x, y: y - node.data("size") / 2, half: ruler.measureText(node.data("label")).width / 2 + 5 };
    const free = taken.every((other) => Math.abs(other.x - x) > other.half + box.half || Math.abs(other.y - box.y) > FONT + 7);
    if (free) taken.push(box);
    node.toggleClass("named", free);
  }
}

function restyle() {
  const pixel = 1 / cy.zoom();
  const size = (node) => node.data("size") * pixel;
  const strength = Math.max(0.22, Math.min(0.9, 11 / Math.sqrt(cy.edges().length)));
  cy.batch(chooseNames);
  cy.style([
    { selector: "node", style: { width: size, height: size, "background-color": "data(color)", "border-color": "#fff", "border-width": pixel } },
    { selector: "node[kind != 'person']", style: { shape: "rectangle" } },
    { selector: "node.named, node.pointed", style: { label: "data(label)", "z-index": 1, "font-family": "sans-serif", "font-size": FONT * pixel, color: "#22272e", "text-outline-color": "#fff", "text-outline-width": 2 * pixel } },
    { selector: "edge", style: { width: (tie) => Math.min(5, Math.sqrt(tie.data("weight"))) * pixel, "line-color": "#6b7480", "target-arrow-color": "#6b7480", "line-opacity": strength, "curve-style": "straight" } },
    { selector: "edge[grade = 'possible']", style: { "line-style": "dashed", "line-dash-pattern": [6 * pixel, 4 * pixel] } },
    { selector: "edge[grade = 'undated']", style: { "line-style": "dashed", "line-dash-pattern": [1.5 * pixel, 3 * pixel] } },
    { selector: "edge.directed", style: { "curve-style": "bezier", "control-point-step-size": 20 * pixel, "target-arrow-shape": "triangle", "arrow-scale": 0.8 * Math.min(pixel, 1) } },
    { selector: "node[?ego]", style: { "border-color": "#9c2f22", "border-width": 4 * pixel, "font-weight": "bold", color: "#9c2f22", "z-index": 2 } },
    { selector: "node.pointed", style: { "z-index": 3 } },
    { selector: "edge.pointed", style: { "line-color": "#9c2f22", "line-opacity": 1 } },
    { selector: ".faded", style: { opacity: 0.15 } },
  ]);
}

function fit() {
  const [xs, ys] = ["x", "y"].map((axis) => cy.nodes().map((node) => node.position(axis)));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const zoom = Math.min(1.5, (cy.width() - 130) / (right - left), (cy.height() - 70) / (bottom - top));
  cy.viewport({ zoom, pan: { x: (cy.width() - zoom * (left + right)) / 2, y: (cy.height() + 14 - zoom * (top + bottom)) / 2 } });
}

// Nodes that stay keep their places, unless new ones come.
export function draw({ nodes = [], edges = [], directed, tieAddress: address }) {
  tieAddress = address;
  for (const node of cy.nodes()) places.set(node.id(), node.position());
  const allPlaced = nodes.every((node) => places.has(node.data.id));
  document.getElementById("frame").hidden = !nodes.length;
  // The layout is about square, and is stretched to the shape of the frame.
  const stretch = Math.min(2, container.clientWidth / container.clientHeight);
  for (const node of nodes) node.position = allPlaced ? places.get(node.data.id) : { x: node.position.x * stretch, y: node.position.y };
  if (!allPlaced) places.clear();
  const most = Math.max(1, ...nodes.map((node) => node.data.degree));
  const largest = Math.max(10, Math.min(26, container.clientWidth / 4 / Math.sqrt(nodes.length)));
  for (const { data } of nodes) data.size = data.ego ? 24 : 5 + (largest - 5) * Math.sqrt(data.degree / most);
  cy.elements().remove();
  cy.add([...nodes, ...edges]).edges().toggleClass("directed", Boolean(directed));
  cy.resize();
  if (!allPlaced) fit();
  restyle();
}

let timer;
cy.on("zoom", () => {
  clearTimeout(timer);
  timer = setTimeout(restyle, 60);
});
for (const button of document.querySelectorAll(".zoom button")) {
  const middle = () => ({ x: cy.width() / 2, y: cy.height() / 2 });
  button.addEventListener("click", () => (button.dataset.zoom ? cy.zoom({ level: cy.zoom() * button.dataset.zoom, renderedPosition: middle() }) : fit()));
}
cy.on("tap", "node", ({ target }) => location.assign(`/entity/${target.id()}`));
cy.on("tap", "edge", ({ target }) => {
  const address = new URLSearchParams(tieAddress);
  address.set("tie", `${target.data("source")} ${target.data("target")}`);
  location.assign(`?${address}`);
});
cy.on("mouseover", "node", ({ target }) => {
  target.union(target.connectedEdges()).addClass("pointed");
  cy.elements().not(target.closedNeighborhood()).addClass("faded");
});
cy.on("mouseout", "node", () => cy.elements().removeClass("faded pointed"));
