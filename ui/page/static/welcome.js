// An example is asked as if it had been typed.
element.addEventListener("click", (event) => {
  const example = event.target.closest(".example");
  if (!example) return;
  const box = document.querySelector("#question textarea");
  box.value = example.textContent;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  setTimeout(() => document.getElementById("ask").click());
});
