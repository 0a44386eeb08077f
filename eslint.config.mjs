// The packages are found through NODE_PATH, which only `require` reads. .ci/run installs them.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const js = require("@eslint/js");
const globals = require("globals");

const UNLINTED_STUDIO_FILES = [
  "art", "board", "constraints", "dom", "failure", "inspect", "locks", "main", "map", "opening", "overlays",
  "painter", "picker", "project", "samples", "seeds", "server", "settings", "tags", "tiles", "timeline", "viewport",
  "watch", "world",
];

export default [
  { ignores: [".venv/", "build/", "dist/"] },
  { ignores: UNLINTED_STUDIO_FILES.map((name) => `src/waveloom/_studio/page/${name}.js`) },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
