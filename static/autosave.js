// Sends what is typed to the server as it is typed, where it waits for the form to be finished.

const form = document.querySelector("form[data-autosave]");
const status = Object.assign(document.createElement("p"), { className: "quiet autosave", role: "status" });
let timer = null;
let sending = false;

async function keep({ leaving = false } = {}) {
  clearTimeout(timer);
  timer = null;
  const body = new URLSearchParams([...new FormData(form)].filter(([, value]) => typeof value === "string"));
  body.set("page_title", document.querySelector("h1").textContent);
  const sent = fetch(location.href, { method: "POST", body, headers: { "X-Autosave": "1" }, keepalive: leaving });
  const kept = await sent.then((response) => response.status === 204, () => false);
  if (kept && !sending) history.replaceState(null, "", `?typing=${body.get("once")}`); // a reload brings back this tab's own
  const words = kept ? "What you have typed is kept." : "What you type is not being kept. You may be offline or signed out. Leave this page open.";
  if (status.textContent !== words) status.textContent = words;
}

if (form) {
  form.append(status);
  form.addEventListener("input", ({ target }) => {
    if (target.type !== "file") timer ??= setTimeout(keep, 800);
  });
  addEventListener("submit", (event) => (sending = !event.defaultPrevented));
  addEventListener("pagehide", () => timer && keep({ leaving: true }));
  document.addEventListener("visibilitychange", () => timer && keep({ leaving: true }));
}
