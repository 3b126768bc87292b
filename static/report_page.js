// Turns the pages of the report that stands beside a form, so that nothing typed is lost.
const report = document.querySelector("[data-report]");

function show(wanted) {
  const box = report.querySelector("input");
  box.value = Math.min(Math.max(Math.round(wanted) || 1, 1), box.max);
  const picture = report.querySelector("img");
  picture.parentNode.href = new URL(`../${box.value}/`, new URL(report.dataset.report, location));
  picture.src = `${picture.parentNode.href}picture/`;
}

if (report) {
  const box = report.querySelector("input");
  box.addEventListener("change", () => show(box.value));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // which would send the form
    show(box.value);
  });
  document.addEventListener("click", (event) => {
    const { page, turn } = event.target.dataset;
    if (!(page || turn)) return;
    event.preventDefault();
    show(page ?? Number(box.value) + Number(turn));
    report.scrollIntoView({ block: "nearest" });
  });
}
