// Typing waits in this browser until the portal says that it has it. Every page sends what is waiting.

const PREFIX = "typing ";
const KEPT_MS = 30 * 86_400_000;
const MOST_KEEPALIVE = 60_000; // a browser refuses more in a request that outlives its page
const user = document.body.dataset.user;

// Signing in changes the token, so it is read anew each time.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";

export function hold(token, url, body) {
  localStorage.setItem(PREFIX + token, JSON.stringify({ user, url, body, at: Date.now() }));
}

export const isWaiting = (token) => localStorage.getItem(PREFIX + token) !== null;

export const forget = (token) => localStorage.removeItem(PREFIX + token);

// The requests that have left and have no answer yet.
export const onTheirWay = new Set();

const everyKey = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
const ownKeys = () => everyKey().filter((key) => JSON.parse(localStorage.getItem(key)).user === user);

async function sendOne(key) {
  const held = localStorage.getItem(key);
  if (!held) return true;
  const { url, body } = JSON.parse(held);
  const headers = { "X-Autosave": "1", "X-Typed-By": user, "X-CSRFToken": csrfToken() };
  const signal = AbortSignal.timeout(10_000);
  const options = { method: "POST", body: new URLSearchParams(body), headers, signal, redirect: "manual" };
  const request = fetch(url, { ...options, keepalive: body.length < MOST_KEEPALIVE }).then((sent) => sent.status, () => 0);
  onTheirWay.add(request);
  const status = await request;
  onTheirWay.delete(request);
  const isSettled = [204, 400, 404].includes(status);
  if (isSettled && localStorage.getItem(key) === held) localStorage.removeItem(key);
  return isSettled;
}

// Resolves to whether the portal has it all.
export const sendWaiting = async () => (await Promise.all(ownKeys().map(sendOne))).every(Boolean);

for (const key of everyKey()) {
  if (Date.now() - JSON.parse(localStorage.getItem(key)).at > KEPT_MS) localStorage.removeItem(key);
}

// A page that was opened before the last sign-in still sends a good token.
addEventListener("formdata", ({ formData }) => {
  if (formData.has("csrfmiddlewaretoken") && csrfToken()) formData.set("csrfmiddlewaretoken", csrfToken());
});

// Each of these sends what it holds and returns a warning if something is left, and then clears it.
export const beforeSigningOut = [
  {
    send: async () => ((await sendWaiting()) ? "" : "Some of what you typed has not reached the portal."),
    clear: () => ownKeys().forEach((key) => localStorage.removeItem(key)),
  },
];

document.querySelector("[data-signs-out]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const warnings = (await Promise.all(beforeSigningOut.map((store) => store.send()))).filter(Boolean);
  if (warnings.length && !confirm(`${warnings.join(" ")} Signing out erases it from this device. Sign out anyway?`)) return;
  const form = event.target;
  const answer = await fetch(form.action, { method: "POST", body: new FormData(form), redirect: "manual" }).catch(() => null);
  if (answer?.type !== "opaqueredirect") return alert("The portal could not be reached, so you are still signed in. Nothing was erased.");
  await Promise.all(beforeSigningOut.map((store) => store.clear()));
  location.assign("/");
});
