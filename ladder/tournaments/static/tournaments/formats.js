// The form offers only the formats that can apply to the chosen game.

const formats = JSON.parse(document.getElementById("formats").textContent);
const { game, format } = document.querySelector("form.terms").elements;
const options = [...format.options];

function offer() {
  const chosen = format.value;
  format.replaceChildren(...options.filter(({ value }) => formats[game.value].includes(value)));
  format.value = formats[game.value].includes(chosen) ? chosen : format.options[0].value;
}

game.addEventListener("change", offer);
offer();
