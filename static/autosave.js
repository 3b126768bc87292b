// Sends what is typed to the server as it is typed, where it waits for the form to be finished.

import { forget, hold, isWaiting, onTheirWay, sendWaiting } from "./unsent.js";

const PAUSE_MS = 800;
const RETRY_MS = 5000;
const KEPT = "What you have typed is kept.";
const WAITING = "What you type is kept on this device only. You may be offline or signed out. The portal keeps trying.";

const forms = [...document.querySelectorAll("form[data-autosave]")];
const status = Object.assign(document.createElement("p"), { className: "quiet autosave", role: "status" });
const openedAt = location.href;
let timer = null;

async function send() {
  clearTimeout(timer);
  timer = null;
  const kept = await sendWaiting();
  if (!kept) timer ??= setTimeout(send, RETRY_MS);
  const words = kept ? KEPT : WAITING;
  if (status.textContent !== words) status.textContent = words;
}

// A form that stands on another page, such as a sheet, is offered again on its act's own page.
function keep({ currentTarget: form, target }) {
  if (target.type === "file") return;
  const elsewhere = form.getAttribute("action");
  const body = new URLSearchParams([...new FormData(form)].filter(([, value]) => typeof value === "string"));
  body.delete("csrfmiddlewaretoken");
  body.set("page_title", form.dataset.autosave || document.querySelector("h1").textContent);
  hold(body.get("once"), elsewhere ?? openedAt, String(body));
  if (!elsewhere) history.replaceState(null, "", `?typing=${body.get("once")}`); // a reload brings back this tab's own
  if (status.parentNode !== form) form.append(status);
  timer ??= setTimeout(send, PAUSE_MS);
}

// A reload is answered before the last keys have been sent, so the page is asked for once more.
async function catchUp(form) {
  const named = new URLSearchParams(location.search).get("typing");
  if (!named || named === form.elements.once.value || !isWaiting(named)) return;
  form.inert = true;
  await send();
  if (isWaiting(named)) form.inert = false;
  else location.reload();
}

// Typing that reached the portal after it was discarded would be kept again, so none may wait or be on its way.
async function discard(event) {
  const { target: form, submitter } = event;
  clearTimeout(timer);
  timer = null;
  forget(form.elements.once.value);
  forget(new URL(openedAt).searchParams.get("typing"));
  if (!onTheirWay.size) return;
  event.preventDefault();
  await Promise.all(onTheirWay);
  form.requestSubmit(submitter);
}

document.getElementById("discard")?.addEventListener("submit", discard);
for (const form of forms) form.addEventListener("input", keep);
if (forms.length) {
  forms[0].append(status);
  addEventListener("online", send);
  addEventListener("pagehide", sendWaiting);
  document.addEventListener("visibilitychange", () => timer && send());
  catchUp(forms[0]);
}
