// Requests to the server.

import { reporter, state, update } from "./store.js";

export class Refusal extends Error {}
export class Stopped extends Refusal {}

export const STOPPED = "You stopped it.";
export const UNREACHED = "The studio's server does not answer. Start it again; your work is kept.";
const PATIENCE = 500; // ms before a request shows its progress, and between looks at that

export function pause(ms, signal) {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", () => reject(signal.reason));
  });
}

async function answerTo(path, options) {
  let response;
  try {
    response = await fetch(path, { ...options, headers: { "waveloom-page": "1", ...options.headers } });
  } catch {
    options.signal?.throwIfAborted();
    throw new Refusal(UNREACHED);
  }
  if (response.ok && !response.headers.has("waveloom-refused")) return response;
  throw new Refusal(response.status === 500 ? "The server failed. Its terminal says why." : await messageOf(response));
}

const messageOf = async (response) => (await response.json()).message;

export const get = async (path, signal) => (await answerTo(path, { signal })).json();

async function post(path, body, signal) {
  const [job, stopping, ended] = [crypto.randomUUID(), new AbortController(), new AbortController()];
  const stop = () => stopping.abort(new Stopped(STOPPED));
  catching(
    () => showProgress(job, stop, ended.signal),
    () => {}, // the request itself will say what is wrong
  );
  try {
    return await answerTo(path, {
      method: "POST",
      headers: { "content-type": "application/json", "waveloom-job": job },
      body: JSON.stringify(body),
      signal: AbortSignal.any([stopping.signal, signal].filter(Boolean)),
    });
  } finally {
    ended.abort();
  }
}

async function showProgress(job, stop, ended) {
  const others = () => state.waits.filter((wait) => wait.stop !== stop);
  await pause(PATIENCE, ended);
  ended.addEventListener("abort", () => update({ waits: others() }));
  for (let share = null; !ended.aborted; await pause(PATIENCE, ended)) {
    if (share === null) update({ waits: [...others(), { stop, share }] });
    share = await get(`/studio/progress/${job}`, ended);
    if (!ended.aborted) update({ waits: [...others(), { stop, share }] });
  }
}

export const ask = async (path, body, signal) => (await post(path, body, signal)).json();

export async function* lines(path, body, signal) {
  const reader = (await post(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done;) {
    const found = (rest + part.value).split("\n");
    rest = found.pop();
    yield found.map((line) => JSON.parse(line));
  }
}

export async function download(path, body) {
  const response = await post(path, body);
  const name = response.headers.get("content-disposition").match(/"(.*)"/)[1];
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(await response.blob()),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

async function catching(work, onrefusal) {
  try {
    await work();
  } catch (error) {
    if (error instanceof Refusal) onrefusal(error.message);
    else if (error.name !== "AbortError") throw error;
  }
}

// For what the user asks once, such as an export.
export const reporting = (work) => catching(work, (notice) => update({ notice }));

// Runs one job at a time. A new one stops the old, which first gets `grace` ms, so a steady stroke still shows results.
export class Latest {
  #current = null;
  #next = null;

  constructor(grace = 0) {
    this.grace = grace;
  }

  run(work) {
    this.#next = work;
    const current = this.#current;
    if (current) setTimeout(() => current.control.abort(), current.began + this.grace - performance.now());
    else this.#drain();
  }

  stop() {
    this.#next = null;
    this.#current?.control.abort();
  }

  async #drain() {
    while (this.#next) {
      const work = this.#next;
      const control = new AbortController();
      [this.#current, this.#next] = [{ control, began: performance.now() }, null];
      const report = reporter(control.signal);
      const onrefusal = (problem) => this.#next || report({ problem });
      await catching(() => work(control.signal, report), onrefusal).catch(reportError);
    }
    this.#current = null;
  }
}
