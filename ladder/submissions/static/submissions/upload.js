// The upload form: choosing or dropping a file, and naming its bot.

const form = document.getElementById("upload");
const { name, file, game, owner, standby } = form.elements;
const ownBots = JSON.parse(document.getElementById("own-bots").textContent);
// Names that a starter, a compiler or an editor gives to everybody's files.
const SAYS_NOTHING = /^(bot|main|untitled|archive)[\s\d()_-]*$/i;

function showNames() {
  const by = owner?.value ?? form.dataset.user;
  const bots = ownBots.filter((bot) => bot.game === game.value && bot.by === by);
  name.list.replaceChildren(...bots.map((bot) => new Option("", bot.name)));

  const same = bots.find((bot) => bot.name.toLowerCase() === name.value.trim().toLowerCase());
  const notice = document.getElementById("replaces");
  notice.hidden = !same;
  if (!same) return;
  notice.textContent = `This adds a version to your bot ${same.name}.`;
  if (same.active && !standby.checked) notice.append(` If it passes, it replaces v${same.active} on the ladder.`);
  notice.append(" For a separate bot, choose another name.");
}

function showChoice() {
  const [chosen] = file.files;
  const limit = form.dataset.limitMb;
  const tooLarge = chosen && chosen.size > limit * 2 ** 20;
  file.setCustomValidity(tooLarge ? `The limit is ${limit} MB for an upload.` : "");
  const stem = chosen?.name.replace(/\.\w+$/, "");
  if (stem && !name.value && !SAYS_NOTHING.test(stem)) name.value = stem.slice(0, name.maxLength);
  showNames();
}

file.addEventListener("change", showChoice);
form.addEventListener("input", showNames);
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
