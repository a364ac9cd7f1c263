// The papers that are ticked, in any list. They stay ticked from page to page and from view to view.
const chosen = new Set();

function show() {
  for (const box of document.querySelectorAll(".choose")) box.checked = chosen.has(box.value);
  document.body.classList.toggle("choosing", chosen.size > 0);
  element.querySelector(".how-many").textContent = `${chosen.size} chosen`;
  for (const link of element.querySelectorAll("a")) link.search = `ids=${[...chosen].join("+")}`;
}

function clear() {
  chosen.clear();
  show();
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".choose")) return;
  if (target.checked) chosen.add(target.value);
  else chosen.delete(target.value);
  show();
});
document.addEventListener("take-chosen", ({ detail }) => {
  detail.chosen = [...chosen].join(" ");
  clear();
});
document.addEventListener("region-changed", show);
element.addEventListener("click", (event) => event.target.closest(".unchoose") && clear());
