// The recipe and its files: their history, and their place in the browser's storage.

import { state, update } from "./store.js";

const MOST_UNDONE = 200;
const events = new EventTarget();
const [past, future] = [[], []];
let lastGesture = null;

// `files` has base64 by name. `locks` lists the cells that the next reroll keeps.
export let project = { recipe: {}, files: {}, locks: [] };

export const order = (keys = {}) => ({ ...state.order, recipe: { ...state.order.recipe, ...keys } });
export const orderWithSeed = (seed) => order({ seed });
export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const newSeed = () => Math.floor(Math.random() * 1e6);
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

// Edits of one gesture are undone together.
export function edit(change, gesture = null) {
  const next = { recipe: structuredClone(project.recipe), files: { ...project.files }, locks: project.locks };
  change(next);
  if (!gesture || gesture !== lastGesture) past.push(project);
  past.splice(0, past.length - MOST_UNDONE);
  [lastGesture, future.length] = [gesture, 0];
  become(next);
}

export function set(key, value) {
  edit(({ recipe }) => (value === undefined ? delete recipe[key] : (recipe[key] = value)));
}

export function open({ recipe, files }) {
  const { count, ...rest } = recipe;
  edit((next) => Object.assign(next, { recipe: { seed: 1, ...rest }, files, locks: [] }));
  emit("replaced", { isNew: true });
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

function travel(from, to) {
  if (!from.length) return;
  to.push(project);
  lastGesture = null;
  become(from.pop());
  emit("replaced", { isNew: false });
}

function become(next) {
  const names = Object.keys({ ...project.files, ...next.files });
  const changed =
    JSON.stringify(next.recipe) !== JSON.stringify(project.recipe) ||
    names.some((name) => next.files[name] !== project.files[name]);
  project = next;
  shelf("readwrite").put(project, slot);
  const { recipe, files } = project;
  update({ recipe, files, order: changed ? { recipe, files } : state.order });
  emit("edited");
  if (changed) emit("changed");
}

let database;
let slot;

const shelf = (mode) => database.transaction("projects", mode).objectStore("projects");

function done(request) {
  return new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }),
  );
}

// Work is kept apart for each thing that the studio was started with, so a file that was edited outside opens afresh.
export async function restore(opened) {
  const opening = indexedDB.open("waveloom");
  opening.onupgradeneeded = () => opening.result.createObjectStore("projects");
  database = await done(opening);
  slot = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(opened)));
  const saved = await done(shelf("readonly").get(slot));
  if (!saved) return false;
  become(saved);
  emit("replaced", { isNew: true });
  return true;
}

export function forgetHistory() {
  past.length = 0;
  emit("edited");
}

export function base64(text) {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""));
}
