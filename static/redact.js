// Dragging over a page writes a line in "Areas to take out", and each line there is drawn on its page.
// So is each place where the words were found.
const lines = document.querySelector("[name=areas]");
const found = JSON.parse(document.getElementById("found-areas").textContent);
const AREA = /^page (\d+)(?:: ([\d.]+), ([\d.]+) to ([\d.]+), ([\d.]+))?$/i;

function draw(text) {
  for (const box of document.querySelectorAll(".to-redact span")) box.remove();
  const typed = text.split("\n").map((line) => line.trim().match(AREA)?.slice(1) ?? []);
  for (const [page, left = 0, top = 0, right = 100, bottom = 100] of [...found, ...typed]) {
    const box = document.createElement("span");
    box.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
    document.querySelector(`.to-redact[data-page="${page}"] div`)?.append(box);
  }
}

for (const figure of document.querySelectorAll(".to-redact")) {
  const page = figure.querySelector("div");
  let start = null;
  const at = (event) => {
    const { x, y, width, height } = page.getBoundingClientRect();
    const percent = (share) => Math.round(Math.min(Math.max(share, 0), 1) * 1000) / 10;
    return [percent((event.clientX - x) / width), percent((event.clientY - y) / height)];
  };
  const withBoxTo = (end) => {
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => [start[axis], end[axis]].sort((a, b) => a - b));
    const line = left < right && top < bottom && `page ${figure.dataset.page}: ${left}, ${top} to ${right}, ${bottom}`;
    return [lines.value.trim(), line].filter(Boolean).join("\n");
  };
  page.addEventListener("pointerdown", (event) => {
    start = at(event);
    page.setPointerCapture(event.pointerId);
  });
  page.addEventListener("pointermove", (event) => start && draw(withBoxTo(at(event))));
  for (const name of ["pointerup", "pointercancel"]) {
    page.addEventListener(name, (event) => {
      if (start && name === "pointerup") lines.value = withBoxTo(at(event));
      start = null;
      draw(lines.value);
    });
  }
}
lines.addEventListener("input", () => draw(lines.value));
draw(lines.value);
