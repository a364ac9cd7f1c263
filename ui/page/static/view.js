// A view takes the chat's place. Focus goes to it, and back to the question when it closes.
let shown = "chat";

function markTab() {
  for (const tab of document.querySelectorAll("nav [data-for]")) {
    tab.setAttribute("aria-current", tab.dataset.for === shown ? "page" : "false");
  }
}
setTimeout(markTab);

watch("value", () => {
  const before = shown;
  shown = element.querySelector(".view")?.dataset.view ?? "chat";
  markTab();
  document.dispatchEvent(new Event("region-changed"));
  if (shown === "chat") {
    document.querySelector(".turn:last-child")?.scrollIntoView({ block: "start" });
    if (matchMedia("(hover: hover)").matches) document.querySelector("#question textarea").focus();
    return;
  }
  document.getElementById("scroller").scrollTo(0, 0);
  if (shown !== before || !element.contains(document.activeElement)) {
    (element.querySelector("[data-focus]") ?? element.querySelector("h2")).focus({ preventScroll: true });
  }
});

// A form that unfolds, as for Rename, is ready for typing.
element.addEventListener("toggle", ({ target }) => target.open && target.querySelector("input")?.select(), true);

function describe(event) {
  const card = element.querySelector(".card");
  const topic = event.type.endsWith("out") ? null : event.target.closest(".topic");
  if (!card) return;
  card.hidden = !topic;
  if (!topic) return;
  card.querySelector("b").textContent = topic.getAttribute("aria-label");
  card.querySelector("p").textContent = topic.querySelector("desc").textContent;
  const box = topic.getBoundingClientRect();
  const below = box.bottom + card.offsetHeight + 8 < innerHeight;
  card.style.left = `${Math.max(8, Math.min(box.left, innerWidth - card.offsetWidth - 8))}px`;
  card.style.top = `${below ? box.bottom + 4 : box.top - card.offsetHeight - 4}px`;
}
for (const type of ["mouseover", "mouseout", "focusin", "focusout"]) element.addEventListener(type, describe);
