// Requests to the server.

import { reporter, update } from "./store.js";

export class Refusal extends Error {}

async function post(path, body, signal) {
  const options = {
    method: "POST",
    headers: { "content-type": "application/json", "waveloom-page": "1" },
    body: JSON.stringify(body),
    signal,
  };
  let response;
  try {
    response = await fetch(path, options);
  } catch (error) {
    throw signal?.aborted
      ? error
      : new Refusal("The studio's server does not answer. Start it again; your work is kept.");
  }
  if (response.ok && !response.headers.has("waveloom-refused")) return response;
  throw new Refusal((await response.json()).message);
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
