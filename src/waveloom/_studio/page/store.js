// All that the page's parts share. It is replaced and never changed in place, so identity tells what is new.

export let state = {
  server: null, // what it offers: `schema`, `examples`, `formats` and more

  // Written by projects.js.
  project: null, // `id` and `name`; if it came from disk, also `base`: the `work` and `version` when both last agreed
  projects: [], // the `id`, `name` and time of each that the browser keeps
  isKept: true, // whether the browser has the latest change

  // Written by project.js. work.js describes the first five, which are what Undo brings back.
  recipe: {},
  files: {},
  pins: [],
  locks: null,
  held: null,
  history: { past: [], future: [] },
  order: null, // what the server is sent; it is replaced only if the map may differ

  view: "Map",
  unfolded: [], // the ids of the cards and pickers that are open
  model: null, // the project's latest that loaded, without its constraints
  size: null, // of the project's latest map
  neighbours: null, // `of` has what may touch each tile whose sides are open, in a model of that many `tiles`
  waits: [], // the requests that are taking long, each with `share` and `stop`
  disk: null, // a `problem` with the project's files on disk, or a `version` of them that awaits the user's word

  // Each of these holds for one order and one view, and goes with them.
  problem: null, // why the server refused
  blamed: [], // the numbers of the order's constraints that clash
  notice: null, // why a command failed, such as opening a file
  news: null, // what a command did: its `text`, and perhaps `actions` by their labels
};

const OUTDATED = { problem: null, blamed: [], notice: null, news: null };
const watchers = [];

const isSameList = (one, other) =>
  Array.isArray(one) && one.length === other?.length && one.every((item, place) => item === other[place]);

// A list that has the same items is not new.
export function update(changes) {
  const isOutdated = ["order", "view"].some((key) => key in changes && changes[key] !== state[key]);
  const changed = Object.entries({ ...(isOutdated && OUTDATED), ...changes });
  state = { ...state, ...Object.fromEntries(changed.filter(([key, value]) => !isSameList(value, state[key]))) };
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
