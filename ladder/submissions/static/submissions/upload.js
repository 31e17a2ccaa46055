// The upload form: dropping a file, and keeping the starter in step with the game.

const form = document.getElementById("upload");
const { game, name, file, code } = form.elements;
const starters = JSON.parse(document.getElementById("starters").textContent);
const paste = document.getElementById("paste");
const pasteInstead = document.getElementById("paste-instead");
const useStarter = document.getElementById("use-starter");

const isStarter = () => Object.values(starters).some((each) => each.trim() === code.value.trim());

function showChoice() {
  const [chosen] = file.files;
  const limit = form.dataset.limitMb;
  const tooLarge = chosen && chosen.size > limit * 2 ** 20;
  file.setCustomValidity(tooLarge ? `The limit is ${limit} MB for an upload.` : "");
  paste.hidden = code.disabled = Boolean(chosen);
  pasteInstead.hidden = !chosen;
  useStarter.hidden = isStarter();
  if (chosen && !name.value) name.value = chosen.name.replace(/\.\w+$/, "").slice(0, name.maxLength);
}

file.addEventListener("change", showChoice);
code.addEventListener("input", showChoice);
addEventListener("pageshow", showChoice);

game.addEventListener("change", () => {
  if (isStarter()) code.value = starters[game.value];
});

useStarter.addEventListener("click", () => {
  if (code.value.trim() && !confirm("Replace this code with the starter?")) return;
  code.value = starters[game.value];
  showChoice();
});

pasteInstead.querySelector("button").addEventListener("click", () => {
  file.value = "";
  showChoice();
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dragging");
});

document.addEventListener("dragleave", () => form.classList.remove("dragging"));

document.addEventListener("drop", (event) => {
  const { files, items } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  form.classList.remove("dragging");
  if (files.length > 1 || items[0].webkitGetAsEntry()?.isDirectory) {
    alert("Put a folder or several files in one .zip, and drop that.");
    return;
  }
  file.files = files;
  showChoice();
});
