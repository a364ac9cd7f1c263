// Focus moves into the panel when it opens, and back to the citation when it closes.
let opener = null;

function close() {
  props.value = "";
  opener?.removeAttribute("aria-current");
  opener?.focus();
}

function reveal() {
  const panel = element.querySelector(".paper");
  if (!panel) return;
  panel.focus({ preventScroll: true });
  panel.querySelector(".sheet").scrollTo(0, 0);
  // Earlier marks mostly say who "it" is, and the last holds the fact.
  [...panel.querySelectorAll("mark")].at(-1)?.scrollIntoView({ block: "nearest" });
  opener?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const citation = event.target.closest("[data-paper], .topic");
  if (!citation || element.contains(citation)) return;
  opener?.removeAttribute("aria-current");
  opener = citation;
  opener.setAttribute("aria-current", "true");
  reveal(); // The panel may hold this very citation already, and then no update follows.
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && props.value) close();
});
element.addEventListener("click", (event) => {
  if (event.target.closest(".close")) close();
});
watch("value", reveal);
