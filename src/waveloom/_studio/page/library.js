// The header's controls for projects, and the list of them.

import { button, h, question, render, textInput } from "./dom.js";
import { copyProject, createProject, deleteProject, openProject, renameProject } from "./projects.js";
import { starter } from "./samples.js";
import { state, watch } from "./store.js";
import { workFrom } from "./work.js";

const $ = (id) => document.getElementById(id);
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

async function confirmDeletion({ id, name }) {
  const text = h("p", {}, "Its history goes with it. No file on disk is changed.");
  if (await question(`Delete “${name}”?`, text, "Delete")) deleteProject(id);
}

function row(project) {
  const { id, name, time } = project;
  const rename = (text) => (text.trim() ? void renameProject(id, text.trim()) : "Give it a name.");
  const open = () => {
    $("library").close();
    openProject(id);
  };
  return h(
    "li.project",
    { key: id, ariaCurrent: id === state.project.id },
    textInput(name, rename, { ariaLabel: `Name of ${name}` }),
    h("span.hint", {}, time ? TIME.format(time) : "unchanged"),
    button("Open", open, { ariaLabel: `Open ${name}` }),
    button("Copy", () => copyProject(project), { ariaLabel: `Copy ${name}` }),
    button("Delete", () => confirmDeletion(project), { ariaLabel: `Delete ${name}`, disabled: !time }),
  );
}

watch(["project", "projects"], ({ project, projects }) => {
  if (!project) return;
  const every = projects.some(({ id }) => id === project.id) ? projects : [project, ...projects];
  render($("library").querySelector("ul"), every.toSorted((one, other) => one.name.localeCompare(other.name)).map(row));
  $("project").textContent = project.name;
  document.title = `${project.name} · Waveloom studio`;
});

watch(["isKept"], ({ isKept }) => ($("kept").textContent = isKept ? "Autosaved" : "Saving…"));

watch(["server"], ({ server }) => {
  const options = Object.entries(server?.examples ?? {}).map(([name, title]) =>
    h("option", { value: name, title }, name),
  );
  $("examples").append(...options);
});

$("projects").onclick = () => $("library").showModal();
$("new").onclick = () => createProject("Painting", workFrom(starter()));
$("examples").onchange = ({ target }) => {
  openProject(`example:${target.value}`);
  target.value = "";
};
