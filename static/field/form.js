// A form in the field. Every change is kept on the phone, and finishing it only puts it in line to be sent.

import { asFile, filesIn, fromFile, held, isFile, newToken, put, withBytes } from "./store.js";

const form = document.querySelector("form[data-field]");
const url = location.pathname + location.search;
const back = new URLSearchParams(location.search).get("back") ?? "";
const status = Object.assign(document.createElement("p"), { className: "quiet", role: "status" });
const NO_ROOM = "This phone has no room to keep your answers. Make room, and keep this page open.";
const SENT_BEFORE = "You already sent a visit to this stop, and can change it when you review the round. This form would add a second.";
const files = new Map(); // a camera gives one picture at a time, so each adds to the last

const caution = (textContent) => Object.assign(document.createElement("p"), { className: "notice notice--warning", role: "alert", textContent });
const cannotRead = (lost) => caution(`This phone cannot read ${lost.map((file) => file.name).join(", ")}, so it is left out. Add it again if you can.`);

// A kept page bears the day on which it was kept.
function dateIt() {
  const [day, time] = new Date().toLocaleString("sv", { timeZone: "America/Chicago" }).split(" ");
  for (const [name, value] of Object.entries({ done_on: day, on: day, at: time.slice(0, 5) })) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  if (back.startsWith("/rounds/")) form.elements.correct_by.value = ""; // which is set at the desk
}

function showFiles(input, chosen) {
  const all = new DataTransfer();
  for (const file of chosen) all.items.add(asFile(file));
  input.files = all.files;
  files.set(input.name, chosen);
  input.closest("details")?.setAttribute("open", "");
  input.parentNode.querySelector("[data-removes]")?.remove();
  if (!chosen.length) return;
  const remove = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: chosen.length > 1 ? "Remove the last one" : "Remove it" });
  remove.dataset.removes = "";
  remove.addEventListener("click", () => {
    showFiles(input, chosen.slice(0, -1));
    form.dispatchEvent(new Event("input"));
  });
  input.after(remove);
}

function addFiles(input, chosen) {
  const lost = chosen.filter((file) => !file.bytes);
  if (lost.length) input.before(cannotRead(lost));
  showFiles(input, [...((input.multiple && files.get(input.name)) || []), ...chosen.filter((file) => file.bytes)]);
}

// What the portal would refuse is asked for now, while they are still at the site.
function isComplete() {
  const { findings, report, others, refused } = form.elements;
  const answer = form.querySelector("[name^=answer-]");
  const isAnswered = form.querySelector("[name^=answer-]:checked:not([value=skipped])") || refused?.checked || others?.value.trim();
  answer?.setCustomValidity(isAnswered ? "" : "Answer at least one line, or say that entry was refused.");
  if (findings) findings.required = !report.files.length;
  for (const note of form.querySelectorAll(".if-correct [name^=note-]")) note.required = note.closest(".clause").querySelector("[value=correct]").checked;
  // WebKit goes on calling a date that a script has emptied invalid, until it is made to look again.
  for (const box of form.querySelectorAll("[type=date], [type=time]")) box.setCustomValidity("");
  return form.reportValidity();
}

function restore(answers) {
  for (const box of form.querySelectorAll("[name]:not([type=hidden])")) {
    const values = answers.filter(([name]) => name === box.name).map(([, value]) => value);
    if (box.type === "file" && values.length) showFiles(box, values.filter((file) => file.bytes));
    else if (["radio", "checkbox"].includes(box.type)) box.checked = values.includes(box.value);
    else if (values.length) box.value = values[0];
  }
}

async function start() {
  const [own, isAStop] = [(await held()).filter((kept) => kept.url === url), back.startsWith("/rounds/")];
  const unsent = own.filter((kept) => kept.state !== "sent");
  const found = unsent.find((kept) => `#${kept.once}` === location.hash) ?? unsent.find((kept) => kept.state === "draft" || isAStop);
  if (isAStop && !found && own.length) form.prepend(caution(SENT_BEFORE));
  const once = found?.once ?? newToken(); // a kept page bears the same token each time
  const typed = () => [...new FormData(form)].filter(([name, value]) => name !== "csrfmiddlewaretoken" && !isFile(value));
  const answers = () => [...typed(), ...[...files].flatMap(([name, chosen]) => chosen.map((file) => [name, file]))];
  const keep = (state) => put({ once, url, state, title: form.dataset.field, answers: answers() });
  const warn = () => Object.assign(status, { className: "usa-error-message", textContent: NO_ROOM });
  if (found) {
    const earlier = await withBytes(found);
    const lost = filesIn(earlier).filter((file) => !file.bytes);
    if (lost.length) form.prepend(cannotRead(lost));
    restore(earlier.answers);
  } else dateIt();

  // One at a time, or finishing could overtake a photograph that is still being read.
  let last = Promise.resolve();
  const inTurn = (work) => (last = last.then(work).catch(warn));

  form.append(status);
  form.addEventListener("input", ({ target }) => {
    const reading = target.type === "file" && Promise.all([...target.files].map(fromFile)); // now, since the phone may clear away the camera's own
    inTurn(async () => {
      if (reading) addFiles(target, await reading);
      await keep("draft");
      Object.assign(status, { className: "quiet", textContent: "It is kept on this phone." });
    });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    event.stopPropagation();
    inTurn(async () => {
      if (!isComplete()) return;
      await keep("waiting");
      location.assign(/^\/\w/.test(back) ? back : "/");
    });
  });
  form.dataset.ready = "";
}

if (form) start();
