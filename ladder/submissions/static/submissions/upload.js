// The upload form: choosing or dropping a file.

const form = document.getElementById("upload");
const { name, file } = form.elements;

function showChoice() {
  const [chosen] = file.files;
  const limit = form.dataset.limitMb;
  const tooLarge = chosen && chosen.size > limit * 2 ** 20;
  file.setCustomValidity(tooLarge ? `The limit is ${limit} MB for an upload.` : "");
  if (chosen && !name.value) name.value = chosen.name.replace(/\.\w+$/, "").slice(0, name.maxLength);
}

file.addEventListener("change", showChoice);
addEventListener("pageshow", showChoice);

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
