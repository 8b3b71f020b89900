// Keeps the editor's queries in the browser. Each is stored under its own key as it is typed, so that two windows
// never write over each other's queries, as they would with the editor's own single record of all its tabs.
const PREFIX = "kg query ";
const newKey = () => `${PREFIX}${Date.now()} ${Math.random()}`;

export function keepTabs(yasgui, firstQuery) {
  const keys = new Map(); // of each tab
  const stored = (key) => JSON.parse(localStorage.getItem(key));
  // What was typed in this window outlasts a reload too.
  const isOwn = (key) => sessionStorage.getItem(key) !== null;
  const activate = (tab) => {
    yasgui.selectTabId(tab.getId());
    sessionStorage.setItem("active", keys.get(tab));
  };
  const save = (tab) => {
    if (!keys.has(tab)) return;
    const key = keys.get(tab), record = JSON.stringify({ name: tab.getName(), text: tab.getQuery() });
    if (record === localStorage.getItem(key)) return;
    sessionStorage.setItem(key, "");
    localStorage.setItem(key, record);
  };
  const watch = (tab, key) => {
    keys.set(tab, key);
    tab.getYasqe().on("changes", () => save(tab));
    tab.on("change", () => save(tab));
  };
  let isOpening = false;
  const add = (key, { name, text }) => {
    isOpening = true;
    const tab = yasgui.addTab(true, { name, yasqe: { value: text } });
    isOpening = false;
    watch(tab, key);
    return tab;
  };
  const open = (name, text) => {
    const tab = [...keys.keys()].find((one) => one.getQuery() === text) ?? add(newKey(), { name: yasgui.createTabName(name), text });
    save(tab);
    activate(tab);
  };

  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).sort()) add(key, stored(key));
  // The editor's earlier record is taken over once.
  for (const key of Object.keys(localStorage).filter((key) => /^yagui_.*_config$/.test(key))) {
    for (const { name, yasqe } of Object.values(stored(key).val?.tabConfig ?? {})) open(name, yasqe.value);
    localStorage.removeItem(key);
  }
  const active = [...keys].find(([, key]) => key === sessionStorage.getItem("active"));
  if (active) activate(active[0]);

  yasgui.on("tabAdd", (_, id) => isOpening || queueMicrotask(() => {
    const tab = yasgui.getTab(id);
    tab.show();
    watch(tab, newKey());
    save(tab);
    activate(tab);
  }));
  yasgui.on("tabSelect", (_, id) => sessionStorage.setItem("active", keys.get(yasgui.getTab(id))));
  yasgui.on("tabClose", (_, tab) => {
    localStorage.removeItem(keys.get(tab));
    keys.delete(tab);
  });
  addEventListener("storage", ({ key, newValue }) => {
    const [tab] = [...keys].find(([, own]) => own === key) ?? [];
    if (!tab || !newValue) return;
    const { name, text } = stored(key) ?? JSON.parse(newValue);
    if (isOwn(key) && text !== tab.getQuery()) {
      // Both windows have worked on this query, so both versions are kept.
      keys.set(tab, newKey());
      save(tab);
      if (tab === yasgui.getTab()) activate(tab);
    } else {
      keys.delete(tab);
      tab.setName(name);
      tab.setQuery(text);
      keys.set(tab, key);
    }
  });
  return { open, openFirst: () => keys.size || add(newKey(), { name: "Query", text: firstQuery }) };
}
