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
