// Files and folders that are picked or dropped.

import { open } from "./project.js";
import { ask, Refusal, reporting } from "./server.js";

const MOST_BYTES = 40 << 20; // which base64 keeps within the server's limit

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1).replace("data:", ""));
    reader.onerror = () => reject(new Refusal(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

async function openAll(named) {
  if (named.reduce((bytes, [, file]) => bytes + file.size, 0) > MOST_BYTES) {
    throw new Refusal(
      `These files have over ${MOST_BYTES >> 20} MiB. Open fewer, or give the main one to waveloom studio.`,
    );
  }
  const files = Object.fromEntries(await Promise.all(named.map(async ([name, file]) => [name, await base64Of(file)])));
  if (named.length) open(await ask("/studio/open", { files }));
}

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;) found.push(...some);
  return (await Promise.all(found.map(filesIn))).flat();
}

for (const name of ["files", "folder"]) {
  const input = document.getElementById(name);
  document.getElementById(`open-${name}`).onclick = () => input.click();
  input.onchange = async () => {
    await reporting(() => openAll([...input.files].map((file) => [file.webkitRelativePath || file.name, file])));
    input.value = "";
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
