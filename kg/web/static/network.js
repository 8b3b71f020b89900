// Keeps the form, the address, the picture and the downloads in step. Each change fetches the page for the new choices.
import { draw } from "/static/drawing.js";

const form = document.getElementById("choices");
const failure = document.getElementById("failure");
const sliders = [...form.querySelectorAll("[type=range]")];
const controls = (of) => [...of.querySelectorAll("input, select")];
const valueOf = (control) => (control.type === "checkbox" ? (control.checked ? "on" : "") : control.value);
// The form and the address of the network that is on show.
let shown = { form: form.cloneNode(true), address: location.search || "?" };
let pending;

function drawResult() {
  draw(JSON.parse(document.getElementById("result").dataset.drawing ?? "{}"));
}

// `typed` has the values when the request was sent. What the user has typed since then stays.
function fillForm(typed = controls(form).map(valueOf)) {
  controls(shown.form).forEach(({ value, checked, disabled }, n) => {
    const control = controls(form)[n];
    Object.assign(control, valueOf(control) === typed[n] ? { value, checked, disabled } : { disabled });
  });
}

async function show(address, remember) {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const typed = controls(form).map(valueOf);
  document.querySelector("main").ariaBusy = "true";
  const page = await fetch(address, { signal }).then((answer) => answer.text()).then((html) => new DOMParser().parseFromString(html, "text/html"), () => null);
  if (signal.aborted) return;
  pending = null;
  document.querySelector("main").ariaBusy = "false";
  failure.hidden = Boolean(page?.getElementById("result"));
  if (failure.hidden) {
    for (const id of ["summary", "result"]) document.getElementById(id).replaceWith(page.getElementById(id));
    history[address === shown.address ? "replaceState" : remember](null, "", address);
    shown = { form: page.getElementById("choices"), address };
    fillForm(typed);
    drawResult();
  } else {
    const cause = page?.querySelector("[role=alert]")?.textContent ?? "The server did not answer. Check that kg serve is running.";
    failure.textContent = `${cause} The form is set back to the network that is shown.`;
    history.replaceState(null, "", shown.address);
    fillForm();
  }
}

// Controls that are off are sent too, so that they have their values again for another kind.
function refresh() {
  const chosen = controls(form).map((control) => [control.name, valueOf(control)]).filter(([name, value]) => name && value);
  show(`?${new URLSearchParams(chosen)}`, "pushState");
}

for (const moved of sliders) {
  moved.addEventListener("input", () => {
    const crossed = sliders[0].valueAsNumber > sliders[1].valueAsNumber;
    for (const slider of crossed ? sliders : [moved]) {
      slider.value = moved.value;
      form.elements[slider.dataset.name].value = slider.value === slider.dataset.open ? "" : slider.value;
    }
  });
}
form.addEventListener("change", refresh);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  refresh();
});
addEventListener("popstate", () => (location.search || "?") !== shown.address && show(location.search || "?", "replaceState"));
addEventListener("pageshow", () => pending || fillForm());
drawResult();
