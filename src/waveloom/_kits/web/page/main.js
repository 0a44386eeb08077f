// Two small games on levels that are made here, in the browser. An address that ends in #crypt/7 begins with that seed.
import contents from "contents";
import * as jumping from "jumping";
import { Level } from "level";
import { Screen } from "screen";
import * as walking from "walking";
import { load, NoMap } from "waveloom";

const DIRECTIONS = {
  ArrowLeft: "left", KeyA: "left", ArrowRight: "right", KeyD: "right",
  ArrowUp: "up", KeyW: "up", Space: "up", ArrowDown: "down", KeyS: "down",
};

const element = (id) => document.getElementById(id);
const buttons = document.querySelectorAll("[data-game]");
const screen = new Screen(element("view"), element("whole"));
const held = new Set(); // directions
const tapped = new Set(); // since the last tick, so that a short press counts
const wasm = await bytesAt(contents.wasm);
const games = new Map(await Promise.all(Object.entries(contents.games).map(openGame)));
let game;
let making; // aborts the level that is being made
let play; // the level, the player and the seed; null while a level is being made
let ticker;

async function bytesAt(url) {
  return (await fetch(url)).arrayBuffer();
}

async function openGame([name, { recipe: url, path }]) {
  const recipe = await load(await bytesAt(url), { wasm });
  const atlas = { ...recipe.atlas, image: await createImageBitmap(new Blob([recipe.atlas.png])) };
  return [name, { recipe, path, atlas, rules: path.movement === "platformer" ? jumping : walking, won: 0 }];
}

function choose(name, seed) {
  game = games.get(name);
  for (const button of buttons) button.ariaPressed = button.dataset.game === name;
  element("help").textContent = game.rules.help;
  return newLevel(seed);
}

async function newLevel(seed) {
  making?.abort();
  clearInterval(ticker);
  play = null;
  const { signal } = (making = new AbortController());
  const onProgress = (share) => (element("status").textContent = `Making a level: ${Math.floor(100 * share)}%`);
  onProgress(0);
  try {
    const map = await game.recipe.generateAsync({ seed }, { signal, onProgress, milliseconds: 12 });
    const level = new Level(game.recipe, game.path, map);
    play = { level, player: game.rules.begin(level), seed: map.seed };
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof NoMap) return newLevel();
    throw error;
  }
  screen.show(play.level, game.atlas);
  tell();
  tapped.clear();
  if (game.rules.tick) ticker = setInterval(() => move(new Set([...held, ...tapped])), game.rules.tick);
}

function tell() {
  const { keys, collected, pickups, path } = play.level;
  const parts = [`Level ${game.won + 1}, seed ${play.seed}`];
  if (path.locks.length) parts.push(`keys ${keys.size} of ${path.locks.length}`);
  if (pickups) parts.push(`treasure ${collected} of ${pickups}`);
  element("status").textContent = parts.join(" · ");
}

function move(directions) {
  tapped.clear();
  const along = (back, forth) => directions.has(forth) - directions.has(back);
  play.player = game.rules.step(play.level, play.player, { across: along("left", "right"), down: along("up", "down") });
  const { x, y } = play.player;
  if (play.level.has(game.path.to, x, y)) {
    game.won += 1;
    newLevel();
  } else if (play.level.touch(x, y)) {
    screen.paint(x, y);
    tell();
  }
}

function draw(time) {
  if (play) screen.draw(play.player, time);
  requestAnimationFrame(draw);
}

addEventListener("keydown", (event) => {
  const direction = DIRECTIONS[event.code];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.code === "KeyN" && !event.repeat) newLevel();
  if (!direction || (event.code === "Space" && event.target.matches("button"))) return;
  event.preventDefault();
  held.add(direction);
  tapped.add(direction);
  if (play && !game.rules.tick) move(new Set([direction]));
});
addEventListener("keyup", (event) => held.delete(DIRECTIONS[event.code]));
addEventListener("blur", () => held.clear());
for (const button of [...buttons, element("new")]) {
  button.addEventListener("click", () => {
    button.blur(); // so that the space bar jumps
    if (button.dataset.game) choose(button.dataset.game);
    else newLevel();
  });
}

const [, name, seed] = location.hash.match(/^#(\w+)(?:\/(\d{1,15}))?$/) ?? [];
requestAnimationFrame(draw);
choose(games.has(name) ? name : buttons[0].dataset.game, seed && Number(seed));
