import { explain } from "./editor-faults.js";
import { keepTabs } from "./editor-tabs.js";

const element = document.getElementById("editor");
const { query, name } = element.dataset, prefixes = JSON.parse(element.dataset.prefixes);
const { Yasqe, Yasr } = Yasgui;

// The other completers ask outside services.
Yasqe.defaults.autocompleters = ["variables"];
// The endpoint knows our prefixes without being told, so the editor must too.
Yasqe.defineMode("histkg", (options) => {
  const sparql = Yasqe.getMode(options, "sparql11");
  return { ...sparql, startState: () => ({ ...sparql.startState(), prefixes: { ...prefixes } }) };
});
Yasqe.defaults.mode = "histkg";

const fault = (text) => Object.assign(document.createElement("p"), { className: "fault", role: "alert", textContent: text });
Yasr.defaults.errorRenderers = [async ({ text }) => fault(explain(yasgui.getTab().getYasqe(), text))];

/** An IRI of this graph leads to its page. Only one on the web is followed as it stands. */
function linked(html, { type, value }) {
  if (type !== "uri" || (/^https?:/.test(value) && !value.startsWith(prefixes.id))) return html;
  const cell = Object.assign(document.createElement("template"), { innerHTML: html });
  cell.content.querySelector("a")?.setAttribute("href", `/editor/open?${new URLSearchParams({ iri: value })}`);
  return cell.innerHTML;
}

Yasr.defaults.plugins.table.dynamicConfig = { compact: true };
// For sorting and filtering, the table would parse each value as HTML.
const table = Yasr.plugins.table.prototype;
const { getColumns } = table;
const escaped = (term) => (term.value ?? "").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
table.getColumns = function () {
  return getColumns.call(this).map((column) => !column.name ? column : {
    ...column,
    render: (term, use) => (use === "display" ? linked(column.render(term, use), term) : escaped(term)),
  });
};

// The server writes a table as it does for the forms: safe to open in a spreadsheet.
const asked = new WeakMap(); // the query behind each answer, which may have been edited since
const { download } = Yasr.prototype;
Yasr.prototype.download = async function () {
  const tab = yasgui.getTab();
  if (this.getSelectedPluginName() !== "table" || this.results.getType() === "ttl") return download.call(this);
  const answer = await fetch(`/editor/answer.csv?${new URLSearchParams({ query: asked.get(tab) })}`).catch(() => null);
  if (!answer?.ok) return this.resultsEl.prepend(fault("The answer could not be downloaded. Run the query again."));
  const href = URL.createObjectURL(await answer.blob());
  Object.assign(document.createElement("a"), { href, download: `${tab.getName()}.csv` }).click();
};

const yasgui = new Yasgui(element, {
  requestConfig: { endpoint: new URL("/sparql", location).href },
  autofocus: false,
  autoAddOnInit: false,
  populateFromUrl: false,
  persistenceId: null,
});
yasgui.on("query", (_, tab) => asked.set(tab, tab.getQuery()));
const tabs = keepTabs(yasgui, query);

/** A query in the address is opened once. Were it left there, a reload or Share would bring it back unedited. */
function openFromAddress() {
  const shared = new URLSearchParams(location.hash.slice(1));
  if (shared.has("query")) tabs.open(shared.get("tabTitle") ?? "Query", shared.get("query"));
  else if (name && location.search) tabs.open(name, query);
  else tabs.openFirst();
  history.replaceState(null, "", location.pathname);
}
openFromAddress();
addEventListener("hashchange", openFromAddress);

element.addEventListener("keydown", (event) => {
  if (event.key === "Escape") element.querySelector(".tabPanel.active .yasqe_queryButton")?.focus();
});
