// What the browser keeps: the user's puzzles, and the files that hold several. Each record has an `id`.

// An IndexedDB request or transaction, as a promise.
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () =>
      reject(new Error("the browser has no room to keep this; save it as a file"));
  });

let database = null;

async function records(mode) {
  database ??= settled(
    Object.assign(indexedDB.open("xomino", 1), {
      onupgradeneeded: ({ target }) => target.result.createObjectStore("records", { keyPath: "id" }),
    }),
  );
  return (await database).transaction("records", mode).objectStore("records");
}

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
export const find = async (id) => settled((await records("readonly")).get(id));
export const forget = async (id) => settled((await records("readwrite")).delete(id).transaction);

// If another tab has changed the record meanwhile, this one becomes a copy with a new id, so that neither is lost.
export async function keep(record) {
  const store = await records("readwrite");
  store.get(record.id).onsuccess = ({ target: { result: stored } }) => {
    if (stored && stored.revision !== record.revision) record.id = newId();
    store.put(Object.assign(record, { revision: newId(), time: Date.now() }));
  };
  await settled(store.transaction);
}

// From the latest.
export async function all() {
  return (await settled((await records("readonly")).getAll())).sort((a, b) => b.time - a.time);
}
