// Answers with a kept page when the portal cannot: no signal, a slow one, or a sign-in that has ended.

const PATIENCE_MS = 4000;

async function answer(request) {
  const kept = await caches.match(request, { ignoreVary: true });
  if (kept) {
    const slow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    const fresh = await Promise.race([fetch(request).catch(() => null), slow]);
    return fresh?.ok ? fresh : kept;
  }
  return fetch(request).catch(async (error) => {
    const home = request.mode === "navigate" && (await caches.match("/field-home"));
    if (!home) throw error;
    return Response.redirect(await home.text());
  });
}

// A weak signal must not give a page some scripts of one release and some of another.
async function renewScripts() {
  const cache = await caches.open("field");
  const scripts = (await cache.keys()).filter((request) => request.url.endsWith(".js"));
  await cache.addAll(scripts.map((request) => new Request(request.url, { cache: "reload" })));
}

addEventListener("install", (event) => event.waitUntil(renewScripts().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const isOurs = request.method === "GET" && new URL(request.url).origin === location.origin;
  if (isOurs && request.cache !== "reload") event.respondWith(answer(request));
});
