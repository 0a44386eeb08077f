// All that the page's parts share. It is replaced and never changed in place, so identity tells what is new.

export let state = {
  // What the server offers: `schema`, `examples`, `formats` and `readable`.
  server: null,

  // The work, which project.js changes. `files` has base64 by name.
  recipe: {},
  files: {},
  order: null, // what the server is sent; it is replaced only if the map may differ

  view: "Map",
  model: null, // the project's latest that loaded, without its constraints

  // What the view found. Each holds for one order and one view, and goes with them.
  problem: null, // why the server refused
  blamed: [], // the numbers of the constraints that clash

  notice: null, // what became of the last command, such as opening a file
};

const watchers = [];

export function update(changes) {
  const isOutdated = ["order", "view"].some((key) => key in changes && changes[key] !== state[key]);
  state = { ...state, ...(isOutdated && { problem: null, blamed: [], notice: null }), ...changes };
  for (const watcher of watchers) watcher();
}

// Calls the listener now, and whenever one of those keys of the state is replaced.
export function watch(keys, listener) {
  let seen = null;
  const watcher = () => {
    if (seen && keys.every((key) => seen[key] === state[key])) return;
    seen = state;
    listener(state);
  };
  watchers.push(watcher);
  watcher();
}

// Gives an `update` for the answer to a question that is asked now. It does nothing once the question is outdated.
export function reporter(signal) {
  const { order, view } = state;
  return (changes) => {
    if (!signal.aborted && order === state.order && view === state.view) update(changes);
  };
}
