// Pages work without any of these scripts.
import "./field/outbox.js";
import { sendWaiting } from "./unsent.js";

// A form that has its own typing to catch up with sends that itself.
if (!(document.querySelector("[data-autosave]") && location.search.includes("typing="))) sendWaiting();

document.documentElement.classList.add("scripted");
document.querySelector("[data-print]")?.addEventListener("click", () => print());

// Work in the background: move its bar, and show the result when it is done.
for (const bar of document.querySelectorAll("[data-progress]")) {
  const timer = setInterval(async () => {
    const answer = await fetch(bar.dataset.progress);
    // An old job is cleared away as soon as it ends.
    const { percent, done } = answer.status === 404 ? { percent: 100, done: true } : await answer.json();
    bar.value = percent;
    if (!done) return;
    clearInterval(timer);
    if ("stay" in bar.dataset) bar.nextElementSibling.textContent = "It is done. Show the result.";
    else if ("resend" in bar.dataset) bar.closest("form").requestSubmit(); // a reload would upload its file again
    else location.reload();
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

// A link to a section of the case page opens the tab that now holds it.
const moved = document.getElementById(location.hash.slice(1))?.closest(".tabs--case a");
if (moved) location.replace(moved.href + location.hash);
if (location.hash === "#other-actions") document.getElementById("other-actions")?.setAttribute("open", "");
for (const current of document.querySelectorAll(".tabs [aria-current]")) {
  current.closest("ul").scrollLeft = current.offsetLeft - 40;
}

// Each citation in running text leads to its paragraph in plain words, in the edition of the page's case.
const PARAGRAPH = /-(?:[4-9]|1[0-4])\b(?:\(\w{1,2}\))*(?:(?<=\))[a-z]{1,2}\b(?:\.\d+)?)?/;
const CITATION = new RegExp(document.body.dataset.chapter + PARAGRAPH.source, "g");
const edition = document.getElementById("chapter-link").search;
const walker = document.createTreeWalker(document.getElementById("main"), NodeFilter.SHOW_TEXT);
const texts = [];
while (walker.nextNode()) texts.push(walker.currentNode);
for (const text of texts) {
  if (text.parentElement.closest("a, button, label, summary, textarea, select, svg, script, [data-unlinked]")) continue;
  for (const found of [...text.data.matchAll(CITATION)].reverse()) {
    const citation = text.splitText(found.index);
    citation.splitText(found[0].length);
    const href = `/chapter/${found[0]}/${edition}`;
    citation.replaceWith(Object.assign(document.createElement("a"), { href, text: found[0] }));
  }
}
