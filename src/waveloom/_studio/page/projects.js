// Opens projects, and keeps each change in the browser. Tabs that show one project follow each other.

import { h, list, question } from "./dom.js";
import { become, commit } from "./project.js";
import { get, Refusal, reporting } from "./server.js";
import { listed, moveEarlier, Overtaken, Slot } from "./shelf.js";
import { state, update, watch } from "./store.js";
import { same, workFrom, workIn } from "./work.js";

const NO_HISTORY = { past: [], future: [] };
const tabs = new BroadcastChannel("waveloom-projects");
let slot = null;
let kept = {}; // the state's `project` and `history` as the shelf has them. Every edit replaces the history
let turns = Promise.resolve();

const isKept = () => !state.project || (kept.project === state.project && kept.history === state.history);
const refreshList = async () => update({ projects: await listed() });
const sessionKey = () => `project in ${state.server.started?.run}`;

// Jobs that use the shelf run one at a time.
function inTurn(job) {
  const run = async () => {
    try {
      await job();
    } catch (error) {
      if (!(error instanceof DOMException) || error.name === "AbortError") throw error;
      throw new Refusal(`The browser cannot keep your work (${error.message}). Use Download recipe.`);
    }
  };
  turns = turns.then(() => reporting(run)).catch(reportError);
  return turns;
}

function unusedName(name) {
  const names = new Set(state.projects.map((project) => project.name));
  let unused = name;
  for (let number = 2; names.has(unused); number++) unused = `${name} ${number}`;
  return unused;
}

async function announce() {
  tabs.postMessage(null);
  await refreshList();
}

async function keep() {
  while (!isKept()) {
    const { project, history } = state;
    try {
      await slot.write(project.name, { work: workIn(state), history, base: project.base });
      kept = { project, history };
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
      slot = new Slot(crypto.randomUUID());
      const text = `Another tab changed “${project.name}” at the same time, so this tab goes on with a copy.`;
      update({ project: { id: slot.id, name: unusedName(project.name) }, news: { text } });
    }
    await announce();
  }
  update({ isKept: true });
}

// Takes over what another tab wrote, unless this one has a change of its own.
async function catchUp() {
  await refreshList();
  const head = state.projects.find(({ id }) => id === slot?.id);
  if (!head || head.revision === slot.revision) return;
  const latest = new Slot(slot.id);
  const found = await latest.read();
  if (found && isKept()) show(latest, found);
}

export const synchronise = () => inTurn(() => keep().then(catchUp));

function show(next, { name, work, history = NO_HISTORY, base }, more = {}) {
  const project = { id: next.id, name, base };
  [slot, kept] = [next, { project, history }];
  become(work, history, { project, ...more });
}

// Gives whether it did. The project that is left must be kept first.
async function switchTo(next, found) {
  try {
    await keep();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    const cause = h("p", {}, `The browser cannot keep “${state.project.name}”: ${error.message}`);
    if (!(await question("Leave this project?", cause, "Leave it"))) return false;
  }
  show(next, found, { model: null, size: null, unfolded: [], disk: null, notice: null, news: null });
  return true;
}

// Opens what the shelf has under that id, or else what `afresh` gives, which is kept only once it is changed.
async function open(id, afresh) {
  if (id === slot?.id) return true;
  const next = new Slot(id);
  const found = await next.read().catch(() => null); // keeping a change will say what is wrong
  return switchTo(next, found ?? (await afresh()));
}

async function openById(id) {
  const [, kind, name] = id.match(/^(example|file):(.*)$/s) ?? [];
  if (kind === "example") {
    const original = workFrom(await get(`/studio/examples/${name}`));
    if (!(await open(id, () => ({ name, work: original }))) || same(workIn(state), original)) return;
    const actions = { "Back to the original": () => commit(original) };
    return update({ news: { text: `This is ${name} as you left it.`, actions } });
  }
  return open(id, async () => {
    if (id !== state.server.started?.id) throw new Refusal("That project was deleted in another tab.");
    const { version, ...project } = await get(`/studio/disk?${new URLSearchParams({ id })}`);
    const work = workFrom(project);
    return { name: state.server.started.name, work, base: { work, version } };
  });
}

export const openProject = (id) => inTurn(() => openById(id));

async function add(name, { work, history = NO_HISTORY }) {
  const next = new Slot(crypto.randomUUID());
  await next.write(unusedName(name), { work, history });
  await announce();
}

export function createProject(name, work) {
  return inTurn(async () => {
    if (await switchTo(new Slot(crypto.randomUUID()), { name: unusedName(name), work })) {
      update({ project: { ...state.project } }); // so that it is kept, changed or not
    }
  });
}

export function copyProject({ id, name }) {
  return inTurn(async () => {
    await keep();
    await add(name, (await new Slot(id).read()) ?? { work: workIn(state) });
  });
}

export function renameProject(id, name) {
  return inTurn(async () => {
    if (id === slot.id) return update({ project: { ...state.project, name } });
    const other = new Slot(id);
    const found = await other.read();
    if (found) await other.write(name, found);
    await announce();
  });
}

export function deleteProject(id) {
  return inTurn(async () => {
    await new Slot(id).remove();
    await announce();
    if (id !== slot.id) return;
    [slot, kept] = [new Slot(crypto.randomUUID()), state];
    await openById(usualId());
  });
}

const usualId = () => state.server.started?.id ?? state.projects[0]?.id ?? "example:village";

// A tab that is loaded again shows what it showed, unless the studio was started anew with something to open.
export async function openFirst() {
  const moved = [];
  const move = async (project) => {
    moved.push(project);
    await add(`Earlier ${list(project.recipe.source)[0] ?? "tile set"}`, { work: workFrom(project) });
  };
  await inTurn(() => navigator.locks.request("earlier projects", () => refreshList().then(() => moveEarlier(move))));
  for (const id of [sessionStorage.getItem(sessionKey()), usualId(), "example:village"]) {
    if (id && !state.project) await openProject(id);
  }
  if (moved.length) update({ news: { text: "Your earlier work is in the list of projects." } });
}

tabs.onmessage = () => inTurn(catchUp);
window.onbeforeunload = (event) => void (isKept() || event.preventDefault());

watch(["project"], ({ project }) => project && sessionStorage.setItem(sessionKey(), project.id));
watch(["project", "history"], () => {
  if (isKept()) return;
  update({ isKept: false });
  inTurn(keep);
});
