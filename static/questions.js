// The pages of plan data: show only what applies, fill in usual answers, and change rows and questions in place.

const form = document.querySelector("form[data-usual-cn]");
const usualCn = JSON.parse(form.dataset.usualCn);
const controlsNamed = (name) => [...form.querySelectorAll(`[name="${name}"]`)];
const isTicked = (control) => ["radio", "checkbox"].includes(control.type);
const answersTo = (name) =>
  controlsNamed(name).filter((control) => !isTicked(control) || control.checked).map((control) => control.value.trim());

function showWhatApplies() {
  for (const part of form.querySelectorAll("[data-when]")) {
    const [name, values] = JSON.parse(part.dataset.when);
    part.hidden = !answersTo(name).some((answer) => values.includes(answer));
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

// The shortcut's tick gives the answers that are still empty, and taking it off takes them back.
function followTheShortcut(changed) {
  const tick = form.querySelector("[data-fills]");
  const fills = JSON.parse(tick?.dataset.fills ?? "{}");
  if (changed.name in fills) tick.checked = false;
  if (changed !== tick) return;
  for (const [name, usual] of Object.entries(fills)) {
    if (answersTo(name).join("") !== (tick.checked ? "" : usual)) continue;
    for (const control of controlsNamed(name)) {
      if (isTicked(control)) control.checked = tick.checked && control.value === usual;
      else control.value = tick.checked ? usual : "";
    }
  }
}

function refresh() {
  suggestCurveNumbers();
  showWhatApplies();
}

const governingAnswers = () =>
  JSON.stringify([...form.querySelectorAll("[data-governs]")].map((part) => answersTo(part.dataset.governs)));

// Ask the portal for the questions as they are after this button. Ask again if they were outdated meanwhile.
async function questionsAfter(name, value) {
  const [body, askedWith] = [new URLSearchParams(new FormData(form)), governingAnswers()];
  body.set(name, value);
  const page = await (await fetch(location.pathname, { method: "POST", body })).text();
  if (askedWith !== governingAnswers()) return questionsAfter(name, value);
  return { sent: body, questions: new DOMParser().parseFromString(page, "text/html").getElementById("questions") };
}

// Keep whatever was typed, opened or focused while the questions were on their way.
function putInPlace({ sent, questions }) {
  const { id, selectionStart, selectionEnd } = document.activeElement;
  for (const part of questions.querySelectorAll("input[id]:not([type=hidden]), select, textarea, details[id]")) {
    const shown = document.getElementById(part.id);
    if (!shown) continue;
    if (part.matches("details")) part.open ||= shown.open;
    else if (isTicked(part)) part.checked = [...document.getElementsByName(part.name)].some((box) => box.checked && box.value === part.value);
    else if (shown.value !== sent.get(part.name)) part.value = shown.value;
  }
  document.getElementById("questions").replaceWith(questions);
  form.dispatchEvent(new Event("input"));
  const focused = document.getElementById(id);
  focused?.focus({ preventScroll: true });
  if (focused?.type === "text") focused.setSelectionRange(selectionStart, selectionEnd);
}

function sayItFailed(control) {
  const textContent = "That did not work. You may be offline or signed out. Sign in again in another tab, then try again.";
  control.after(Object.assign(document.createElement("span"), { className: "usa-error-message", role: "alert", textContent }));
}

let lastChange = Promise.resolve();
let waiting = 0;

function change(control, name, value, afterward) {
  form.ariaBusy = String(++waiting > 0);
  lastChange = lastChange.then(async () => {
    const answer = await questionsAfter(name, value).catch(() => null);
    if (answer?.questions) {
      putInPlace(answer);
      afterward?.();
    } else sayItFailed(control);
    form.ariaBusy = String(--waiting > 0);
  });
}

form.addEventListener("input", (event) => {
  followTheShortcut(event.target);
  refresh();
});
form.addEventListener("change", ({ target }) => target.closest("[data-governs]") && change(target, "ask_again", target.name));
form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!["add", "remove"].includes(button?.name)) return;
  event.preventDefault();
  const { id } = button.closest("div[id]");
  change(button, button.name, button.value, () => {
    const listing = document.getElementById(id);
    (listing?.querySelector("[autofocus]") ?? listing?.querySelector(":scope > p > [name=add]"))?.focus();
  });
});

refresh();
