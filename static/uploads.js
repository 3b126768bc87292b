// Saves a long wait for a file that is too large, and shows how an upload is going.

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const tooLarge = (input, file) =>
  file.size > input.dataset.mostMb * 2 ** 20 && `${file.name} is larger than ${input.dataset.mostMb} MB. Make it smaller, or split it.`;

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.mostMb || target.multiple) return;
  target.parentNode.querySelector(".too-large")?.remove();
  const message = target.files.length && tooLarge(target, target.files[0]);
  if (!message) return;
  target.before(make("span", { className: "usa-error-message too-large", role: "alert", textContent: message }));
  target.value = "";
});

// Resolves to what went wrong, or to nothing.
function sendOne(form, input, file, bar) {
  const body = new FormData(form);
  body.set(input.name, file);
  body.delete("once");
  return new Promise((resolve) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    const lost = `${file.name} did not arrive. Check your connection and that you are signed in, then choose it again.`;
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onloadend = () => resolve(request.response ? request.response.errors.join(" ") : lost);
    request.open("POST", form.action);
    request.setRequestHeader("X-Upload", "1");
    request.send(body);
  });
}

async function sendEach(form, input) {
  const list = make("ul", { className: "uploading lines", ariaLive: "polite" });
  const button = form.querySelector("button");
  form.querySelector(".uploading")?.remove();
  form.append(list);
  button.disabled = true;
  const lines = [...input.files].map((file) => {
    const line = { file, bar: make("progress", { value: 0, ariaLabel: file.name }), words: make("span", { textContent: file.name }) };
    list.appendChild(make("li")).append(line.words, line.bar);
    return line;
  });
  let failed = false;
  for (const { file, bar, words } of lines) {
    const error = tooLarge(input, file) || (await sendOne(form, input, file, bar));
    Object.assign(words, error ? { className: "usa-error-message", textContent: error } : { textContent: `${file.name} is uploaded.` });
    bar.hidden = Boolean(error);
    failed ||= Boolean(error);
  }
  if (!failed) return location.assign(form.dataset.oneByOne);
  input.value = "";
  button.disabled = false;
  list.appendChild(make("li")).append(make("a", { href: form.dataset.oneByOne, textContent: "Go on with the files that arrived" }));
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const input = [...form.querySelectorAll("[type=file]")].find((box) => box.files.length);
  if (!input) return;
  if (form.dataset.oneByOne) {
    event.preventDefault();
    sendEach(form, input);
  } else if (!form.querySelector(".uploading")) {
    const status = form.appendChild(make("p", { className: "uploading", role: "status" }));
    status.append(make("progress", { ariaLabel: "Upload" }), "Uploading. Keep this page open; a large file can take a few minutes.");
  }
});

// The Back button restores a page as it was left.
addEventListener("pageshow", () => document.querySelector(".uploading")?.remove());
