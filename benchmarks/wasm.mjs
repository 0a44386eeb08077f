// For runtimes.py: prints the seconds of the quickest of some runs.  Usage: wasm.mjs MODULE NAME.wlr REQUEST REPEATS
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [module, file, request, repeats] = process.argv.slice(2);
const { load } = await import(pathToFileURL(module));
const recipe = await load(readFileSync(file));
const times = Array.from({ length: Number(repeats) }, () => {
  const began = performance.now();
  recipe.generate(JSON.parse(request));
  return performance.now() - began;
});
console.log(Math.min(...times) / 1000);
