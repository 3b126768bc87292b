// The pages of plan data: show only what applies, suggest curve numbers, and change rows in place.

const form = document.querySelector("form[data-usual-cn]");
const usualCn = JSON.parse(form.dataset.usualCn);

function showWhatApplies() {
  for (const part of form.querySelectorAll("[data-when]")) {
    const [name, values] = JSON.parse(part.dataset.when);
    const controls = [...form.querySelectorAll(`[name="${name}"]`)];
    const chosen = controls.filter((control) => !["radio", "checkbox"].includes(control.type) || control.checked);
    part.hidden = !chosen.some((control) => values.includes(control.value.trim()));
    // A figure of another type of outlet or flow would be refused, so it is not sent. Other answers are harmless.
    if (name.endsWith("-type")) for (const control of part.querySelectorAll("input, select")) control.disabled = part.hidden;
  }
}

// A curve number follows its cover and soil for as long as it is the usual one for them.
const usualBefore = new Map();

function suggestCurveNumbers() {
  for (const cn of form.querySelectorAll("[name^=covers-][name$=-cn]")) {
    const [cover, soil] = ["cover", "soil"].map((suffix) => form.elements[cn.name.replace(/cn$/, suffix)].value);
    const [before, usual] = [usualBefore.get(cn.name), String(usualCn[`${cover} ${soil}`] ?? "")];
    if (before !== undefined && before !== usual && [before, ""].includes(cn.value)) cn.value = usual;
    usualBefore.set(cn.name, usual);
  }
}

function refresh() {
  suggestCurveNumbers();
  showWhatApplies();
}

async function withRowChanged(button, id) {
  const body = new URLSearchParams(new FormData(form, button));
  const page = await (await fetch(location.pathname, { method: "POST", body })).text();
  return new DOMParser().parseFromString(page, "text/html").getElementById(id);
}

form.addEventListener("input", refresh);
form.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (!["add", "remove"].includes(button?.name)) return;
  event.preventDefault();
  const listing = button.closest("[id]");
  const changed = await withRowChanged(button, listing.id).catch(() => null);
  if (!changed) {
    const textContent = "That did not work. You may be offline or signed out. Sign in again in another tab, then try again.";
    return button.after(Object.assign(document.createElement("span"), { className: "usa-error-message", role: "alert", textContent }));
  }
  // Keep whatever was typed while the answer was on its way.
  for (const control of changed.querySelectorAll("[type=text], select")) control.value = document.getElementById(control.id)?.value ?? "";
  listing.replaceWith(changed);
  form.dispatchEvent(new Event("input"));
  (changed.querySelector("[autofocus]") ?? changed.querySelector(":scope > p > [name=add]")).focus();
});

refresh();
