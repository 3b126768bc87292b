// Pages work without any of these scripts.
document.documentElement.classList.add("scripted");
document.querySelector("[data-print]")?.addEventListener("click", () => print());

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

for (const button of document.querySelectorAll("[data-add-to]")) {
  button.addEventListener("click", () => {
    const box = document.getElementById(button.dataset.addTo);
    box.value = [box.value.trimEnd(), button.value].filter(Boolean).join("\n");
    box.dispatchEvent(new Event("input", { bubbles: true }));
    box.focus();
  });
}

for (const form of document.querySelectorAll("[data-working]")) {
  const status = Object.assign(document.createElement("p"), { role: "status" });
  form.append(status);
  form.addEventListener("submit", () => status.replaceChildren(document.createElement("progress"), ` ${form.dataset.working}`));
}
