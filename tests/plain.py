"""Each constraint as its definition reads, on sets of positions."""

import itertools
import math

from plain_play import Play, plus

SIDES = {2: ["left", "right", "top", "bottom"], 3: ["left", "right", "back", "front", "bottom", "top"]}


def wraps_of(size, periodic):
    return [periodic is True or periodic == axis for axis in "xyz"[: len(size)]]


def moved(at, axis, step, size, periodic):
    along = (at[axis] + step) % size[axis] if wraps_of(size, periodic)[axis] else at[axis] + step
    return (*at[:axis], along, *at[axis + 1 :])


def steps_of(size, stagger):
    """Each direction, in half cells along a staggered line. A stagger is the axis, the shifted lines and the shape."""
    if not stagger:
        return [
            tuple(step * (axis == other) for other in range(len(size))) for axis in range(len(size)) for step in (-1, 1)
        ]
    steps = [(-1, -1), (1, 1), (1, -1), (-1, 1)] + [(-2, 0), (2, 0)] * (stagger[2] == "hexagonal")
    return [step[::-1] for step in steps] if stagger[0] == "x" else steps


def stepped(at, step, size, periodic, stagger):
    to = [here + along for here, along in zip(at, step, strict=True)]
    if stagger:
        line, along = (0, 1) if stagger[0] == "x" else (1, 0)
        shifted = [number % 2 == (stagger[1] == "odd") for number in (at[line], to[line])]
        to[along] = (2 * at[along] + shifted[0] + step[along] - shifted[1]) // 2
    return plus(to, (0,) * len(size), size, wraps_of(size, periodic))


def distances(starts, moves, below=math.inf):
    steps, queue = dict.fromkeys(starts, 0), list(starts)
    for here in queue:
        for there in moves(here):
            if there not in steps and steps[here] + 1 < below:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps


def holes(chosen, size, stagger):
    around = steps_of(size, (*stagger[:2], "hexagonal")) if stagger else list(itertools.product((-1, 0, 1), repeat=2))
    if stagger and stagger[2] != "hexagonal":
        around += [step[::-1] for step in around[4:]]
    left, count = set(itertools.product(*(range(-2, length + 2) for length in size))) - chosen, -1

    def beside(at):
        return {stepped(at, step, size, False, stagger) for step in around} & left

    while left:
        left -= distances([min(left)], beside).keys()
        count += 1
    return count


def holds(rule, tiles, size, periodic, stagger=None):
    """`tiles` maps each position in the map to a name."""
    axes, steps, everywhere = range(len(size)), steps_of(size, stagger), set(itertools.product(*map(range, size)))

    def having(*keys):
        return {at for at, tile in tiles.items() if any(tile in rule.get(key, ()) for key in keys)}

    def beside(among):
        return lambda at: [to for step in steps if (to := stepped(at, step, size, periodic, stagger)) in among]

    def is_on(side, at):
        axis, sign = side // 2, side % 2 or -1
        around = (stepped(at, step, size, periodic, stagger) for step in steps if step[axis] * sign > 0)
        return moved(at, axis, sign, size, False) not in everywhere or any(
            to in everywhere - tiles.keys() for to in around
        )

    def run(at, step):
        for _ in range(rule["length"] + 1):
            yield at
            at = stepped(at, step, size, periodic, stagger)

    def bounded(value, suffix=""):
        return rule.get("min" + suffix, 0) <= value <= rule.get("max" + suffix, math.inf)

    box, chosen = rule.get("region", (0,) * len(size) + size), having("tiles")
    region = {at for at in tiles if all(0 <= at[axis] - box[axis] < box[len(size) + axis] for axis in axes)}
    match rule["kind"]:
        case "border":
            sides = [SIDES[len(size)].index(side) for side in rule.get("sides", SIDES[len(size)])]
            return not any(is_on(side, at) for at in tiles.keys() - chosen for side in sides)
        case "place":
            return rule["at"] in chosen if "at" in rule else region <= chosen
        case "forbid":
            return not region & chosen
        case "count":
            return bounded(len(region & chosen))
        case "density":
            return not region or bounded(len(region & chosen) / len(region))
        case "spacing":
            return all(distances([at], beside(everywhere), rule["distance"]).keys() & chosen == {at} for at in chosen)
        case "max_run":
            return not any(all(here in chosen for here in run(at, step)) for at in chosen for step in steps)
        case "mirror":
            axis = "xyz".index(rule["axis"])
            return all(tiles[moved(at, axis, size[axis] - 1 - 2 * at[axis], size, False)] == tiles[at] for at in tiles)
        case "connected" | "rooms":
            parts, left = [], set(chosen)
            while left:
                parts.append(distances([left.pop()], beside(chosen)))
                left -= parts[-1].keys()
            if rule["kind"] == "rooms":
                squares = [
                    {plus(at, (x, y, 0)[: len(size)], size, wraps_of(size, periodic)) for x in side for y in side}
                    for at in chosen
                    for side in [range(rule.get("min_width", 1))]
                ]
                is_wide = set().union(*(square for square in squares if square <= chosen)) == chosen
                return is_wide and bounded(len(parts), "_count") and all(bounded(len(part), "_area") for part in parts)
            links = sum(len(beside(chosen)(at)) for at in chosen) // 2
            if rule.get("min_loops"):  # the holes, whose cells are one where their corners touch
                return len(parts) == 1 and holes(chosen, size, stagger) >= rule["min_loops"]
            return len(parts) == 1 and (rule.get("loops", True) or links == len(chosen) - 1)
    return Play(rule, tiles, size, wraps_of(size, periodic), beside(tiles)).holds()
