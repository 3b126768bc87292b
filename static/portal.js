// Pages work without this. It saves a long wait for a file that is too large, and shows that an upload is under way.

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.mostBytes) return;
  target.parentNode.querySelector(".too-large")?.remove();
  const large = [...target.files].find((file) => file.size > Number(target.dataset.mostBytes));
  if (!large) return;
  const message = Object.assign(document.createElement("span"), {
    className: "usa-error-message too-large",
    role: "alert",
    textContent: `${large.name} is larger than 200 MB. Split it, and upload each part.`,
  });
  target.before(message);
  target.value = "";
});

document.addEventListener("submit", ({ target: form }) => {
  const uploading = [...form.querySelectorAll("[type=file]")].some((input) => input.files.length);
  if (!uploading || form.querySelector(".uploading")) return;
  const status = Object.assign(document.createElement("p"), { className: "uploading", role: "status" });
  status.append(Object.assign(document.createElement("progress"), { ariaLabel: "Upload" }));
  status.append(" Uploading. Keep this page open; a large file can take a few minutes.");
  form.append(status);
});

// The Back button restores a page as it was left.
addEventListener("pageshow", () => document.querySelector(".uploading")?.remove());

// Work in the background: move its bar, and show the result when it is done.
for (const bar of document.querySelectorAll("[data-progress]")) {
  const timer = setInterval(async () => {
    const { percent, done } = await (await fetch(bar.dataset.progress)).json();
    bar.value = percent;
    if (!done) return;
    clearInterval(timer);
    location.reload();
  }, 2000);
}
