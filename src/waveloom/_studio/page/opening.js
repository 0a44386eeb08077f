// Files and folders that are picked or dropped. The server checks them before they replace anything.

import { h } from "./dom.js";
import { edit } from "./project.js";
import { createProject } from "./projects.js";
import { ask, Refusal, reporting } from "./server.js";
import { state, update } from "./store.js";
import { workFrom } from "./work.js";

const MOST_BYTES = 40 << 20; // which base64 keeps within the server's limit

const isHidden = (path) => path.split("/").some((part) => part.startsWith("."));
const lastPart = (path) => path.split("/").pop();

function contentOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1).replace("data:", ""));
    reader.onerror = () => reject(new Refusal(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

async function contentsOf(named) {
  if (named.reduce((bytes, [, file]) => bytes + file.size, 0) > MOST_BYTES) {
    throw new Refusal(
      `These files have over ${MOST_BYTES >> 20} MiB. Open fewer, or give the main one to waveloom studio.`,
    );
  }
  return Object.fromEntries(await Promise.all(named.map(async ([name, file]) => [name, await contentOf(file)])));
}

// What the open project calls a file, which may have been in a folder when it first came.
function ownName(name) {
  const matches = Object.keys(state.files).filter((own) => own.endsWith(`/${name}`));
  return Object.hasOwn(state.files, name) ? name : matches.length === 1 ? matches[0] : null;
}

// Gives whether they were newer copies of the project's files. Then they replace those, and the settings stay.
async function replaced(files) {
  if (!Object.keys(files).some(ownName)) return false;
  const { id } = state.project;
  const renamed = Object.fromEntries(Object.entries(files).map(([name, content]) => [ownName(name) ?? name, content]));
  const kept = Object.fromEntries(Object.entries(state.files).filter(([name]) => !Object.hasOwn(renamed, name)));
  const { main } = await ask("/studio/open", { files: renamed, kept });
  const isOwn = Object.keys(state.files).some((name) => name === main || name.startsWith(`${main}/`));
  if (!isOwn || state.project.id !== id) return false;
  edit((work) => Object.assign(work.files, renamed));
  update({ news: { text: `${main} was replaced, and the settings stay. Undo brings back the old one.` } });
  return true;
}

async function openAll(named) {
  if (!named.length) return;
  const files = await contentsOf(named.filter(([name]) => !isHidden(name)));
  if (await replaced(files)) return;
  const { main, skipped, ...project } = await ask("/studio/open", { files });
  await createProject(lastPart(main === "recipe.toml" ? named[0][0] : main), workFrom(project));
  if (skipped.length) update({ news: { text: ["Some files were passed over.", ...skipped].join("\n") } });
}

// Asks for one more file, and adds it under an unused name. `use` gets a draft of the work and that name.
export function addFile(use) {
  const add = async ([file]) => {
    let name = file.name;
    const { [name]: content } = await contentsOf([[name, file]]);
    while ((state.files[name] ?? content) !== content) name = `new-${name}`;
    edit((work) => {
      work.files[name] = content;
      use(work, name);
    });
  };
  h("input", { type: "file", onchange: ({ target }) => reporting(() => add(target.files)) }).click();
}

async function filesIn(entry) {
  if (isHidden(entry.name)) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;) found.push(...some);
  return (await Promise.all(found.map(filesIn))).flat();
}

for (const name of ["files", "folder"]) {
  const input = document.getElementById(name);
  document.getElementById(`open-${name}`).onclick = () => input.click();
  input.onchange = () => {
    const named = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
    input.value = "";
    reporting(() => openAll(named));
  };
}

document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  const items = [...event.dataTransfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  reporting(async () =>
    openAll((await Promise.all(items.map(([entry, file]) => (entry ? filesIn(entry) : [[file.name, file]])))).flat()),
  );
};
