// The forms that this phone holds. Each is a draft, waiting, refused or sent.
//
// A file among a form's answers is { id, name, type }, and its bytes are kept apart, so that typing does not
// write them again. It is never kept as a File: Safari may send a stored one as an empty body, and in a private
// window it refuses to store one at all.

const done = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
const CURRENT = "field forms";
const EARLIER = "field work"; // where the last release kept its forms, with Files in them. Each moves when it is next written.
const databases = {};

export const user = document.body.dataset.user;
export const inUse = () => localStorage.getItem("field work") !== null;
export const newToken = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
export const isFile = (value) => typeof value !== "string";
export const filesIn = (form) => form.answers.map(([, value]) => value).filter(isFile);
export const asFile = ({ bytes, name, type }) => new File([bytes], name, { type });

// Its bytes are null if the phone can no longer read them.
export const fromFile = async (file) => ({ id: newToken(), name: file.name, type: file.type, bytes: await file.arrayBuffer().catch(() => null) });

function makeStores({ target: { result: database } }) {
  database.createObjectStore("forms", { keyPath: "once" });
  if (database.name === CURRENT) database.createObjectStore("bytes"); // by [once, id]
}

async function begin(name, mode) {
  databases[name] ??= done(Object.assign(indexedDB.open(name), { onupgradeneeded: makeStores }));
  const database = await databases[name];
  return database.transaction([...database.objectStoreNames], mode, { durability: "strict" });
}

async function write(name, change) {
  const transaction = await begin(name, "readwrite");
  change(transaction);
  await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
}

const formsIn = async (name) => done((await begin(name, "readonly")).objectStore("forms").getAll());
const dropEarlier = (once) => write(EARLIER, (transaction) => transaction.objectStore("forms").delete(once));
const filesOf = (once) => IDBKeyRange.bound([once], [once, []]);

export async function held() {
  const forms = inUse() ? [...(await formsIn(EARLIER)), ...(await formsIn(CURRENT))] : [];
  const own = forms.filter((form) => form.user === user).sort((one, other) => one.keptAt - other.keptAt);
  return [...new Map(own.map((form) => [form.once, form])).values()];
}

export async function withBytes(form) {
  async function whole(file) {
    if (file instanceof File) return fromFile(file);
    return { ...file, bytes: (await done((await begin(CURRENT, "readonly")).objectStore("bytes").get([form.once, file.id]))) ?? null };
  }
  return { ...form, answers: await Promise.all(form.answers.map(async ([name, value]) => [name, isFile(value) ? await whole(value) : value])) };
}

// Its files must come with their bytes.
export async function put(form) {
  localStorage.setItem("field work", user);
  const answers = form.answers.map(([name, value]) => [name, isFile(value) ? { id: value.id, name: value.name, type: value.type } : value]);
  await write(CURRENT, (transaction) => {
    const [store, unstored] = [transaction.objectStore("bytes"), new Map(filesIn(form).map((file) => [file.id, file.bytes]))];
    transaction.objectStore("forms").put({ ...form, answers, user, keptAt: Date.now() });
    store.getAllKeys(filesOf(form.once)).onsuccess = ({ target }) => {
      for (const key of target.result) if (!unstored.delete(key[1])) store.delete(key);
      for (const [id, bytes] of unstored) store.put(bytes, [form.once, id]);
    };
  });
  await dropEarlier(form.once);
}

export async function drop({ once }) {
  await dropEarlier(once);
  await write(CURRENT, (transaction) => {
    transaction.objectStore("forms").delete(once);
    transaction.objectStore("bytes").delete(filesOf(once));
  });
}

// Says what to do if the browser has not promised to keep what it holds. It is blank if it has.
export async function riskOfErasure() {
  if (await navigator.storage?.persisted?.()) return "";
  const risk = "This browser may erase unsent work when it is short of room, or after seven days without the portal.";
  return `${risk} Open the portal with a signal the same day.`;
}

export async function forgetPages() {
  await globalThis.caches?.delete("field");
  for (const worker of (await navigator.serviceWorker?.getRegistrations()) ?? []) await worker.unregister();
}
