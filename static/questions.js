// The pages of plan data: show only what applies, suggest curve numbers, and change rows in place.

const form = document.querySelector("form[data-usual-cn]");
const usualCn = JSON.parse(form.dataset.usualCn);

function showWhatApplies() {
  for (const part of form.querySelectorAll("[data-when]")) {
    const [name, values] = JSON.parse(part.dataset.when);
    const controls = [...form.querySelectorAll(`[name="${name}"]`)];
    const chosen = controls.filter((each) => !["radio", "checkbox"].includes(each.type) || each.checked);
    part.hidden = !chosen.some((each) => values.includes(each.value.trim()));
    // A figure of another type of outlet or flow would be refused, so it is not sent. Other answers are harmless.
    if (name.endsWith("-type")) for (const control of part.querySelectorAll("input, select")) control.disabled = part.hidden;
  }
}

function suggestCurveNumber(name) {
  const [, row] = name.match(/^(covers-\d+-)(cover|soil)$/) ?? [];
  if (!row) return;
  const [cover, soil, cn] = ["cover", "soil", "cn"].map((each) => form.elements[row + each]);
  if (cn.value && cn.value !== cn.dataset.suggested) return;
  cn.value = cn.dataset.suggested = usualCn[`${cover.value} ${soil.value}`] ?? "";
}

form.addEventListener("input", ({ target }) => {
  suggestCurveNumber(target.getAttribute("name") ?? "");
  showWhatApplies();
});

form.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (!["add", "remove"].includes(button?.name)) return;
  event.preventDefault();
  const listing = button.closest("[id]");
  const response = await fetch(location.pathname, { method: "POST", body: new URLSearchParams(new FormData(form, button)) });
  const changed = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(listing.id);
  if (!changed) return location.reload();
  listing.replaceWith(changed);
  form.dispatchEvent(new Event("input"));
  (changed.querySelector("[autofocus]") ?? changed.querySelector(":scope > p > [name=add]")).focus();
});

showWhatApplies();
