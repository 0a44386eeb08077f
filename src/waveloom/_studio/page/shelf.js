// Projects in the browser's IndexedDB.
//
//   heads      by id: `id`, `name`, `time` and `revision`, which counts the writes
//   bodies     by id: `work`, `history` and perhaps `base`. Each work's `files` has a key of `contents` for each name
//   contents   by [id, key]: base64. A file is kept once, however many steps of the history have it

const STORES = ["heads", "bodies", "contents"];
let database;

export class Overtaken extends Error {}

function done(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = (event) => reject(event.target.error);
  });
}

function connect(name, stores) {
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => stores.forEach((store) => opening.result.createObjectStore(store));
  return done(opening);
}

async function transaction(mode, work) {
  const opened = (await (database ??= connect("waveloom-projects", STORES))).transaction(STORES, mode);
  const [result] = await Promise.all([work(...STORES.map((name) => opened.objectStore(name))), done(opened)]);
  return result;
}

const contentsOf = (id) => IDBKeyRange.bound([id], [id, []]);

// Replaces each file of each work. Steps that shared their table of files still do.
function withFiles({ work, history, base }, replace) {
  const tables = new Map();
  const convert = ({ files, ...rest }) => {
    if (!tables.has(files)) {
      tables.set(files, Object.fromEntries(Object.entries(files).map(([name, file]) => [name, replace(file)])));
    }
    return { ...rest, files: tables.get(files) };
  };
  return {
    work: convert(work),
    history: { past: history.past.map(convert), future: history.future.map(convert) },
    base: base && { ...base, work: convert(base.work) },
  };
}

export async function listed() {
  const heads = await transaction("readonly", (heads) => done(heads.getAll()));
  return heads.sort((one, other) => other.time - one.time);
}

// One project's place on the shelf, as this tab last saw it.
export class Slot {
  #keys = new Map(); // by content
  revision = 0;

  constructor(id) {
    this.id = id;
  }

  // Gives its `name` and its body, or null.
  read() {
    return transaction("readonly", async (heads, bodies, contents) => {
      const range = contentsOf(this.id);
      const requests = [heads.get(this.id), bodies.get(this.id), contents.getAllKeys(range), contents.getAll(range)];
      const [head, body, keys, files] = await Promise.all(requests.map(done));
      if (!head) return null;
      const byKey = new Map(keys.map(([, key], place) => [key, files[place]]));
      [this.revision, this.#keys] = [head.revision, new Map(Array.from(byKey, ([key, file]) => [file, key]))];
      return { name: head.name, ...withFiles(body, (key) => byKey.get(key)) };
    });
  }

  // Throws `Overtaken`, and writes nothing, if another tab has written since.
  async write(name, body) {
    const [id, keys] = [this.id, new Map()];
    const packed = withFiles(body, (file) => {
      if (!keys.has(file)) keys.set(file, this.#keys.get(file) ?? crypto.randomUUID());
      return keys.get(file);
    });
    await transaction("readwrite", async (heads, bodies, contents) => {
      const [head, stored] = await Promise.all([heads.get(id), contents.getAllKeys(contentsOf(id))].map(done));
      if (head && head.revision !== this.revision) throw new Overtaken();
      const unused = new Set(stored.map(([, key]) => key));
      for (const [file, key] of keys) if (!unused.delete(key)) contents.put(file, [id, key]);
      for (const key of unused) contents.delete([id, key]);
      bodies.put(packed, id);
      heads.put({ id, name, time: Date.now(), revision: this.revision + 1 }, id);
    });
    [this.revision, this.#keys] = [this.revision + 1, keys];
  }

  remove() {
    return transaction("readwrite", (heads, bodies, contents) => {
      heads.delete(this.id);
      bodies.delete(this.id);
      contents.delete(contentsOf(this.id));
    });
  }
}

// Release 0.1 kept `{ recipe, files }` in another database. Each is removed only once `keep` has kept it.
export async function moveEarlier(keep) {
  const earlier = await connect("waveloom", ["projects"]);
  const store = () => earlier.transaction("projects", "readwrite").objectStore("projects");
  for (const key of await done(store().getAllKeys())) {
    await keep(await done(store().get(key)));
    await done(store().delete(key));
  }
  earlier.close();
}
