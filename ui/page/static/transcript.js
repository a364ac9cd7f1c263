// An update resets every attribute to the server's, so what the reader chose is kept here and put back.
const scroller = document.getElementById("scroller");
const unfolded = new Map();
let lastTurn = null;
let paged = null;

element.addEventListener("click", (event) => {
  const fold = event.target.closest("summary")?.parentElement;
  if (fold) unfolded.set(fold.id, !fold.open);
  paged = event.target.closest(".pager button")?.closest(".turn").id;
});

// The newest question goes to the top, and its answer grows below it: the text never moves under the reader.
watch("value", () => {
  for (const [id, open] of unfolded) document.getElementById(id)?.toggleAttribute("open", open);
  const turn = element.querySelector(".turn:last-child");
  if (turn && turn.id !== lastTurn) turn.scrollIntoView({ block: "start" });
  document.getElementById(paged)?.scrollIntoView({ block: "start" });
  [lastTurn, paged] = [turn?.id, null];
  history.replaceState(null, "", turn?.dataset.saved ? `#chat=${turn.dataset.saved}` : location.pathname);
  document.dispatchEvent(new Event("region-changed"));
});

new ResizeObserver(() => scroller.style.setProperty("--view", `${scroller.clientHeight}px`)).observe(scroller);

// These buttons vanish or are done with once pressed. On a touch screen, focus would raise the keyboard.
document.addEventListener("click", (event) => {
  if (event.target.closest("#ask, #stop, #new-chat") && matchMedia("(hover: hover)").matches) {
    document.querySelector("#question textarea").focus();
  }
});
