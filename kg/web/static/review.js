// One key for each control that names one, and word of when the pages show the last decision.
let isSending = false;
addEventListener("pageshow", () => (isSending = false));

addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  const boxes = [...event.target.querySelectorAll(".member input")];
  const tooFew = boxes.length && boxes.filter((box) => box.checked).length < 2;
  if (tooFew) document.getElementById("too-few").hidden = false;
  if (isSending || tooFew) event.preventDefault();
  else isSending = true;
});

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping && event.key === "Escape" && event.target.name === "note") event.target.blur();
  // A key that is held down must not answer questions that nobody has seen.
  if (isTyping || isSending || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (control) {
    event.preventDefault();
    control.click();
  }
});

const notices = document.querySelector("#notices[data-waiting]");
for (let settled = !notices; !settled; ) {
  const answer = await fetch("/review/state").catch(() => null);
  const state = answer?.ok ? await answer.json() : { settled: true, notice: "The server does not answer." };
  notices.textContent = state.notice;
  settled = state.settled;
}
