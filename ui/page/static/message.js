// Files and folders dropped anywhere on the page are handed to the "Add papers" button.
const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
const showTarget = (shown) => document.body.classList.toggle("dropping", shown);

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    for (const child of batch) files.push(...(await filesIn(child)));
  }
}

document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  showTarget(true);
});
document.addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) showTarget(false);
});
document.addEventListener("drop", async (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  showTarget(false);
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : [item.getAsFile()];
  });
  const dropped = new DataTransfer();
  for (const file of (await Promise.all(found)).flat()) dropped.items.add(file);
  const input = document.querySelector("#top input[type=file]");
  input.files = dropped.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});
element.addEventListener("click", (event) => {
  if (event.target.closest(".close")) props.value = "";
});
