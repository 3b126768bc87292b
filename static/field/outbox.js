// Every page sends what this phone still holds from the field, and says what it could not.

import { beforeSigningOut, csrfToken } from "../unsent.js";
import { asFile, drop, filesIn, forgetPages, held, inUse, isFile, put, riskOfErasure, user, withBytes } from "./store.js";

const RETRY_MS = 15_000;
const WAITS_MS = [15, 60, 300, 900, 3600].map((seconds) => seconds * 1000); // after each failure. Then it waits for a person
const REFUSALS = {
  400: "The portal could not read it. It may have too many photographs.",
  403: "You may no longer send it.",
  404: "Its case is gone, or is no longer yours to open.",
  413: "It is too large. Open it, and remove some photographs.",
};
const TROUBLES = { 0: "The portal can be reached, but the sending broke off.", 507: "The portal's disk is full. Tell the Village office." };
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const banner = make("div", { id: "field-work", className: "no-print", role: "status" });
const justSent = [];
const unreadable = new Map(); // by form, the names of files that this phone has lost
let isSignedOut = false;

function post(form) {
  const body = new FormData();
  for (const [name, value] of form.answers) body.append(name, isFile(value) ? asFile(value) : value);
  body.set("once", form.once);
  const headers = { "X-From-The-Field": "1", "X-Typed-By": user, "X-CSRFToken": csrfToken() };
  return fetch(form.url, { method: "POST", body, headers, redirect: "manual" }).catch(() => null);
}

const hasSignal = () => fetch("/field-worker.js", { method: "HEAD", cache: "no-store" }).then(() => true, () => false);
const asksToSignIn = (answer) => answer.type === "opaqueredirect" || answer.status === 409 || (answer.status === 403 && !csrfToken());

// The portal names each file that it could not use by its box, and its place in that box. Only those stay.
function asSent(form, { problem, url, left_out: leftOut }) {
  const answers = leftOut.map(([box, place]) => form.answers.filter(([name, value]) => name === box && isFile(value))[place]);
  return { ...form, state: "sent", answers, problem, correctAt: url, why: "" };
}

function asFailed(form, status) {
  if (status >= 400 && status < 500 && ![408, 429].includes(status)) {
    return { ...form, state: "refused", why: REFUSALS[status] ?? `The portal refused it (error ${status}).` };
  }
  const [failures, why] = [form.failures ?? 0, TROUBLES[status] ?? `The portal could not take it (error ${status}).`];
  if (failures === WAITS_MS.length) return { ...form, state: "refused", why: `${why} This phone tried ${failures + 1} times.` };
  return { ...form, why, failures: failures + 1, tryAt: Date.now() + WAITS_MS[failures] };
}

async function sendOne(listed) {
  const form = await withBytes(listed);
  unreadable.set(form.once, filesIn(form).filter((file) => !file.bytes).map((file) => file.name).join(", "));
  if (unreadable.get(form.once)) return;
  const hadSignal = await hasSignal(); // asked first, so that a signal that has just come back is not taken for a failure
  const answer = hadSignal && (await post(form));
  if (!answer && !(hadSignal && (await hasSignal()))) return;
  if (answer && asksToSignIn(answer)) return void (isSignedOut = true);
  const outcome = answer?.ok && (await answer.json().catch(() => null));
  const isUnchanged = (await held()).some(({ once, keptAt }) => once === form.once && keptAt === form.keptAt);
  if (!isUnchanged) return; // what was changed on the way is sent again
  await put(outcome ? asSent(form, outcome) : asFailed(form, answer && !answer.ok ? answer.status : 0));
  if (outcome && !outcome.problem) justSent.push(form.title);
}

const button = (textContent, onclick) => make("button", { type: "button", className: "link", textContent, onclick });
const opener = (form, textContent) => make("a", { href: `${form.url}#${form.once}`, textContent });
const eraser = (form, what) => button("Erase it", () => confirm(`Erase ${what} from this phone?`) && drop(form).then(show));

function notice(kind, ...parts) {
  const line = make("p", { className: kind ? `notice notice--${kind}` : "notice" });
  const isControl = (part) => part instanceof Element;
  line.append(...parts.flatMap((part, at) => [part, isControl(part) && isControl(parts[at + 1]) ? " \u00a0·\u00a0 " : " "]));
  return line;
}

// A button for each file, which saves it among the phone's downloads.
const savers = (form) =>
  filesIn(form).map(({ name }, place) =>
    button(`Save ${name}`, async () => {
      const file = asFile(filesIn(await withBytes(form))[place]);
      make("a", { href: URL.createObjectURL(file), download: name }).click();
    }),
  );

function* linesForSent(form) {
  if (form.problem) {
    const dismiss = button("Dismiss", async () => put({ ...(await withBytes(form)), problem: "" }).then(show));
    const words = `${form.title} reached the portal, and is kept there, but is not recorded. ${form.problem}`;
    if (form.correctAt) yield notice("warning", words, make("a", { href: form.correctAt, textContent: "Correct it" }), dismiss);
    else yield notice("warning", `${form.title} reached the portal. ${form.problem}`, dismiss);
  }
  if (filesIn(form).length) {
    const names = filesIn(form).map((file) => file.name).join(", ");
    const erase = () => confirm(`Erase ${names} from this phone?`) && put({ ...form, answers: [] }).then(show);
    yield notice("warning", `The portal could not use ${names}, from ${form.title}, so this phone still has it.`, ...savers(form), button("Erase it", erase));
  }
}

function lineForFailed(form) {
  const again = async () => put({ ...(await withBytes(form)), state: "waiting", why: "", failures: 0, tryAt: 0 }).then(sendFieldWork);
  if (form.state === "waiting") {
    return notice("warning", `Not yet sent: ${form.title}. ${form.why} This phone keeps it, and will try again.`, button("Try now", again));
  }
  const words = `Not sent: ${form.title}. ${form.why} It is still on this phone, which has stopped trying.`;
  return notice("error", words, button("Try again", again), opener(form, "Open it"), ...savers(form), eraser(form, `what you entered for ${form.title}`));
}

function* linesFor(forms) {
  const elsewhere = forms.filter((form) => form.url !== location.pathname + location.search);
  const waiting = [];
  for (const form of forms) if (form.state === "sent") yield* linesForSent(form);
  if (justSent.length && !location.pathname.startsWith("/rounds/")) { // whose stops say so themselves
    yield notice("", `Sent from this phone: ${justSent.join("; ")}. Reload the page to see it.`);
  }
  for (const form of elsewhere) {
    if (form.state === "draft") yield notice("", "Started on this phone, and not finished:", opener(form, form.title), eraser(form, `what you entered for ${form.title}`));
    else if (form.state === "waiting" && unreadable.get(form.once)) {
      yield notice("error", `Not sent: ${form.title}. This phone can no longer read ${unreadable.get(form.once)}.`, opener(form, "Open it, and finish it without that"));
    } else if (form.why) yield lineForFailed(form);
    else if (form.state === "waiting") waiting.push(form.title);
  }
  if (waiting.length) {
    const signIn = make("a", { href: "/account/sign-in/", textContent: "Sign in to send it." });
    yield notice("warning", `Not yet sent: ${waiting.join("; ")}.`, isSignedOut ? signIn : "This phone keeps it, and sends it when it has a signal and the portal is open.");
  }
}

const isOnlyHere = (form) => form.state !== "sent" || filesIn(form).length > 0;
const isDue = (form) => form.state === "waiting" && (form.tryAt ?? 0) <= Date.now();

async function show() {
  const forms = await held();
  const lines = [...linesFor(forms)];
  const risk = lines.length && forms.some(isOnlyHere) && !document.getElementById("kept-offline") && (await riskOfErasure());
  banner.replaceChildren(...lines, ...(risk ? [make("p", { className: "quiet", textContent: risk })] : []));
  dispatchEvent(new CustomEvent("field-work", { detail: forms }));
}

export async function sendFieldWork() {
  await show();
  isSignedOut = false;
  const send = async () => {
    for (const form of await held()) if (isDue(form)) await sendOne(form);
  };
  await (navigator.locks ? navigator.locks.request("field work", send) : send()); // one tab at a time
  await show();
}

beforeSigningOut.push({
  async send() {
    await Promise.race([sendFieldWork(), new Promise((resolve) => setTimeout(resolve, RETRY_MS))]); // a weak signal may never answer
    const left = (await held()).filter(isOnlyHere);
    return left.length ? `This has not reached the portal: ${left.map((kept) => kept.title).join("; ")}.` : "";
  },
  clear: async () => Promise.all([forgetPages(), ...(await held()).map(drop)]),
});

if (user && inUse()) {
  if (localStorage.getItem("field work") !== user) forgetPages().then(() => localStorage.setItem("field work", user));
  document.getElementById("main").prepend(banner);
  addEventListener("online", sendFieldWork);
  setInterval(async () => (await held()).some(isDue) && sendFieldWork(), RETRY_MS);
  sendFieldWork();
}
