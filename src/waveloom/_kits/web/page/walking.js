// The rules of a game that is seen from above. It moves one cell for each key that is pressed.

export const help = "Arrows or WASD walk. Each key opens its own doors. Find the stairs down.";

export function begin(level) {
  return level.start;
}

export function step(level, player, { across, down }) {
  const { from, to, through, collect, locks } = level.path;
  const [x, y] = [player.x + across, player.y + down];
  const doors = locks.filter(({ door }) => level.has(door, x, y));
  const isOpen = doors.length
    ? doors.every((lock) => level.keys.has(lock))
    : [from, to, through, collect, ...locks.map(({ key }) => key)].some((words) => level.has(words, x, y));
  return isOpen ? { x, y } : player;
}
