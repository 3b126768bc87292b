// Keeps this page on the phone, with the forms that it links to and all that they load.

import { csrfToken } from "../unsent.js";
import { riskOfErasure, user } from "./store.js";

const status = document.getElementById("kept-offline");
const links = [...document.querySelectorAll("a[data-field-form]")];
const SCRIPTS = /(?:from|import) "(\.[^"]+)"/g;
const STATES = { draft: "Started", refused: "Not sent", waiting: "Not yet sent", sent: "Sent" };

async function keep(url, cache, seen) {
  if (seen.has(url)) return;
  seen.add(url);
  const answer = await fetch(url, { cache: "reload", redirect: "error" });
  if (!answer.ok) throw new Error(url);
  await cache.put(url, answer.clone());
  const type = answer.headers.get("Content-Type");
  let needed = [];
  if (type.includes("html")) {
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    needed = [...page.querySelectorAll("script[src], link[href], img[src]")].map((element) => element.getAttribute("src") ?? element.getAttribute("href"));
  } else if (type.includes("javascript")) {
    needed = [...(await answer.text()).matchAll(SCRIPTS)].map(([, path]) => path);
  }
  await Promise.all(needed.map((address) => keep(new URL(address, url).href, cache, seen)));
}

// A browser is far likelier to keep the storage of a site that is on the Home Screen. On an iPhone, that copy has storage of its own.
async function askToKeepStorage() {
  await navigator.storage?.persist?.();
  const risk = await riskOfErasure();
  if (!risk) return;
  const advice = matchMedia("(display-mode: standalone)").matches ? "" : "To be safer, add the portal to your Home Screen before you start, and work from there.";
  status.after(Object.assign(document.createElement("p"), { id: "may-be-erased", className: "notice notice--warning no-print", role: "status", textContent: `${risk} ${advice}` }));
}

// The office is told if a round that was taken does not come back.
const sayItIsTaken = () => fetch(status.dataset.taken, { method: "POST", headers: { "X-CSRFToken": csrfToken() } });

async function keepAll() {
  if (!navigator.serviceWorker) return (status.textContent = "This browser cannot keep these pages, so they need a signal. The portal's address must start with https.");
  for (const link of links) link.href = link.dataset.fieldForm;
  localStorage.setItem("field work", user);
  const [cache, seen, here] = [await caches.open("field"), new Set(), location.origin + location.pathname];
  const pages = [...links.map((anchor) => anchor.href), here];
  const fonts = performance.getEntriesByType("resource").map((resource) => resource.name).filter((name) => name.endsWith(".woff2"));
  askToKeepStorage(); // not awaited, since a browser may first ask its user
  try {
    await navigator.serviceWorker.register(status.dataset.worker);
    for (const [done, url] of pages.entries()) {
      status.textContent = `Keeping these pages on this phone: ${done} of ${pages.length}.`;
      await keep(url, cache, seen);
    }
    await Promise.all([navigator.serviceWorker.ready, cache.put("/field-home", new Response(here)), ...fonts.map((url) => keep(url, cache, seen))]);
    if (status.dataset.taken) await sayItIsTaken();
    status.textContent = "These pages are on this phone, and work with no signal.";
  } catch {
    const isKept = (await Promise.all(pages.map((url) => cache.match(url, { ignoreVary: true })))).every(Boolean);
    status.textContent = isKept ? "You are working from the pages that this phone kept." : "Not every page is on this phone yet. Reload this one while you have a signal.";
  }
}

addEventListener("field-work", ({ detail: forms }) => {
  for (const link of links) {
    const states = forms.filter((kept) => kept.url === link.dataset.fieldForm).map((kept) => kept.state);
    const state = Object.keys(STATES).find((name) => states.includes(name));
    const tag = link.closest("li")?.querySelector("[data-awaited]");
    if (state && tag) tag.textContent = STATES[state];
  }
});

const button = status.querySelector("button");
if (!button || (await globalThis.caches?.match(location.pathname, { ignoreVary: true }))) keepAll();
else button.addEventListener("click", keepAll);
