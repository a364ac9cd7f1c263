// Gradio runs each of these scripts once, with its region's `element`, `props`, `trigger` and `watch`.
// This one sends every button and form to Python: `data-do` to the action of that name, `data-run` to the engine.
function send(source, fields = {}) {
  const data = { ...source.dataset, ...fields };
  if (data.confirm && !confirm(data.confirm)) return;
  if (data.wait) document.body.dataset.wait = data.wait;
  if ("withChosen" in data) document.dispatchEvent(new CustomEvent("take-chosen", { detail: data }));
  if ("run" in data) trigger("run", data);
  else trigger("act", data);
}

document.addEventListener("click", (event) => {
  const source = event.target.closest(":is([data-do], [data-run]):not(form)");
  if (source) send(source);
  if (event.target.closest("#stop")) trigger("act", { do: "stop" });
  if (event.target.closest("#new-chat")) trigger("act", { do: "new_chat" });
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target, Object.fromEntries(new FormData(event.target)));
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches("g[role=button]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  }
  if (event.key === "/" && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    document.querySelector("#question textarea").focus();
  }
});

// The address names the chat, so that a reload comes back to it.
const saved = location.hash.match(/^#chat=(\w+)$/);
if (saved) setTimeout(() => trigger("act", { do: "open_chat", chat: saved[1] }));
