// Focus follows the filter's form as it opens and closes.
let editing = false;

watch("value", () => {
  const first = element.querySelector("[data-focus]");
  if (Boolean(first) !== editing) (first ?? document.querySelector("#question textarea")).focus();
  editing = Boolean(first);
});
