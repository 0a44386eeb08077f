// Keeps the project that the studio was started with in step with its files on disk.

import { button, h, render } from "./dom.js";
import { commit } from "./project.js";
import { synchronise } from "./projects.js";
import { ask, get, pause, Refusal, reporting } from "./server.js";
import { state, update, watch } from "./store.js";
import { merged, same, workFrom, workIn } from "./work.js";

const PERIOD = 1000; // ms between looks at the disk
const [saveButton, banner] = ["save", "disk"].map((id) => document.getElementById(id));

const isLinked = () => Boolean(state.project?.base) && state.project.id === state.server.started?.id;

// With no recipe on disk, the settings live only in the browser.
function isChanged() {
  const { work } = state.project.base;
  if (state.server.started.has_recipe) return !same(workIn(state), work);
  return Object.keys(work.files).some((name) => work.files[name] !== state.files[name]);
}

function workOnDisk(copy) {
  if (state.server.started.has_recipe) return workFrom(copy, state.project.base.work.pins);
  return { ...state.project.base.work, files: copy.files };
}

// The project goes on from `work`, and now knows that copy of the files.
function settle(copy, work, text) {
  const project = { ...state.project, base: { work: workOnDisk(copy), version: copy.version } };
  commit(work, null, { project, disk: null, news: text && { text } });
}

function take(copy) {
  const [theirs, { name, has_recipe: hasRecipe }] = [workOnDisk(copy), state.server.started];
  const work = hasRecipe ? theirs : { ...workIn(state), files: { ...state.files, ...theirs.files } };
  settle(copy, work, `${name} changed on disk, and was loaded again. Undo brings back what was here.`);
}

// Tabs take turns, so that one change on disk is made once.
function exclusively(job) {
  return navigator.locks.request("disk", async () => {
    await synchronise();
    if (isLinked()) await job(state.project);
    await synchronise();
  });
}

async function look({ id, base }) {
  const known = state.disk?.version ?? base.version;
  const copy = await get(`/studio/disk?${new URLSearchParams({ id, known })}`).catch((error) => {
    if (error instanceof Refusal) return { problem: error.message };
    throw error;
  });
  if (state.project.base !== base) return;
  if (copy.problem) update({ disk: copy });
  else if (copy.version === base.version) update({ disk: null });
  else if (copy.version === known) return;
  else if (isChanged()) update({ disk: copy });
  else take(copy);
}

async function save({ id, base }) {
  const work = workIn(state);
  const version = await ask("/studio/save", { ...state.order, id, version: base.version });
  if (state.project.id !== id) return;
  const news = { text: `Saved to ${state.server.started.name}.` };
  update({ project: { ...state.project, base: { work, version } }, disk: null, news });
}

function conflict(copy) {
  const mine = workIn(state);
  const both = merged(state.project.base.work, mine, workOnDisk(copy));
  return [
    h("p", {}, `${state.server.started.name} changed on disk, and you have changed it here. Which do you want?`),
    h(
      "div.group",
      {},
      both && button("Keep both changes", () => settle(copy, both), { className: "primary" }),
      button("Take the file’s", () => take(copy)),
      button("Keep mine", () => settle(copy, mine)),
    ),
  ];
}

watch(["project", "history", "disk"], ({ disk }) => {
  saveButton.hidden = !isLinked();
  banner.hidden = !isLinked() || !disk;
  if (!isLinked()) return;
  saveButton.ariaLabel = saveButton.title = `Save to ${state.server.started.name}`;
  saveButton.disabled = !isChanged() || Boolean(disk?.version);
  if (disk)
    render(banner, disk.problem ? h("p", {}, `The files on disk cannot be loaded. ${disk.problem}`) : conflict(disk));
});

saveButton.onclick = () => reporting(() => exclusively(save));

export async function followDisk() {
  for (; ; await pause(PERIOD)) {
    if (isLinked() && !document.hidden) await exclusively(look);
  }
}
