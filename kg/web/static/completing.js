// Completes the names in each field that says which kinds of thing it takes.
for (const input of document.querySelectorAll("input[data-kinds]")) {
  const list = Object.assign(document.createElement("ul"), {
    id: `completions-${input.name}`, className: "completions", role: "listbox", hidden: true,
  });
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  input.closest(".field").append(list);
  let choices = [], current = -1, pause;

  const select = (number) => {
    current = number;
    [...list.children].forEach((item, n) => (item.ariaSelected = n === number));
    input.setAttribute("aria-activedescendant", list.children[number]?.id ?? "");
  };
  const show = (found) => {
    choices = found;
    list.replaceChildren(...found.map(({ label, details }, number) => {
      const item = Object.assign(document.createElement("li"), { id: `${list.id}-${number}`, role: "option" });
      item.append(label, Object.assign(document.createElement("small"), { textContent: details }));
      item.addEventListener("mousedown", (event) => (event.preventDefault(), take(number)));
      return item;
    }));
    list.hidden = !found.length;
    input.ariaExpanded = !list.hidden;
    select(-1);
  };
  const take = (number) => {
    input.value = choices[number].value;
    show([]);
  };
  const complete = async () => {
    const q = input.value;
    const answer = await fetch(`/completions?${new URLSearchParams({ q, kinds: input.dataset.kinds })}`).catch(() => null);
    const found = answer?.ok ? await answer.json() : [];
    if (q === input.value && input === document.activeElement) show(found);
  };

  input.addEventListener("input", () => {
    select(-1);
    clearTimeout(pause);
    pause = setTimeout(complete, 120);
  });
  input.addEventListener("blur", () => show([]));
  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      select(event.key === "ArrowDown" ? (current + 1) % choices.length : (current > 0 ? current : choices.length) - 1);
    } else if (event.key === "Enter" && current >= 0) take(current);
    else if (event.key === "Escape") show([]);
  });
}
