// The rules of a game that is seen from the side. It moves at each tick, by the keys that are held.
//
// The recipe promises a route for a player who rises up to `jump_height` cells, then goes up to `jump_length` sideways,
// and then falls. This player can do all of that, and can also steer while rising or falling.

export const help = "Left and right run. Hold up or space to jump. Avoid water and spikes, and reach the flag.";
export const tick = 85; // milliseconds

export function begin(level) {
  level.clear(level.start.x, level.start.y); // whose picture is of a player
  return { ...level.start, rise: 0, glide: 0, hasJumped: false };
}

export function step(level, player, { across, down }) {
  const { solid, platforms, hazards, jump_height: height, jump_length: length } = level.path;
  const isFree = (x, y) => level.isInside(x, y) && !level.has(solid, x, y);
  const isHeld = (x, y) => level.has(solid, x, y + 1) || level.has(platforms, x, y + 1);
  let { x, y, rise, glide, hasJumped } = player;
  if (isHeld(x, y)) [rise, glide, hasJumped] = [height, length, false];
  hasJumped ||= down < 0;
  const rises = down < 0 && rise > 0 && isFree(x, y - 1);
  [y, rise] = rises ? [y - 1, rise - 1] : [y, 0];
  const runs = across !== 0 && isFree(x + across, y);
  const staysUp = rises || (runs && glide > 0 && (hasJumped || isHeld(x, y)));
  if (runs) [x, glide] = [x + across, Math.max(0, glide - 1)];
  if (!staysUp && !isHeld(x, y)) [y, glide] = [y + 1, 0];
  return level.isInside(x, y) && !level.has(hazards, x, y) ? { x, y, rise, glide, hasJumped } : begin(level);
}
