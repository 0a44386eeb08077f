"""Each constraint as its definition reads, on sets of positions."""

import itertools
import math

SIDES = {2: ["left", "right", "top", "bottom"], 3: ["left", "right", "back", "front", "bottom", "top"]}


def moved(at, axis, step, size, periodic):
    along = (at[axis] + step) % size[axis] if periodic else at[axis] + step
    return (*at[:axis], along, *at[axis + 1 :])


def distances(starts, moves):
    steps, queue = dict.fromkeys(starts, 0), list(starts)
    for here in queue:
        for there in moves(here):
            if there not in steps:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps


def jumps(at, free, solid, rule):
    x, y = at
    heights = itertools.takewhile(lambda top: (x, top) in free, range(y, y - rule["jump_height"] - 1, -1))
    for top, step in itertools.product(heights if (x, y + 1) in solid else (), (-1, 1)):
        sideways = ((x + step * cells, top) for cells in range(1, rule["jump_length"] + 1))
        for across, _ in itertools.takewhile(free.__contains__, sideways):
            end = next(low for low in itertools.count(top) if (across, low) not in free)
            if (across, end) in solid:
                yield across, end - 1


def holds(rule, tiles, size, periodic):
    """`tiles` maps each position in the map to a name."""
    axes = range(len(size))

    def having(*keys):
        return {at for at, tile in tiles.items() if any(tile in rule.get(key, ()) for key in keys)}

    def beside(among):
        return lambda at: [
            to for axis in axes for step in (-1, 1) if (to := moved(at, axis, step, size, periodic)) in among
        ]

    def bounded(value, suffix=""):
        return rule.get("min" + suffix, 0) <= value <= rule.get("max" + suffix, math.inf)

    def apart(first, second):
        gaps = [abs(a - b) for a, b in zip(first, second, strict=True)]
        return sum(min(gap, length - gap) if periodic else gap for gap, length in zip(gaps, size, strict=True))

    box, chosen = rule.get("region", (0,) * len(size) + size), having("tiles")
    region = {at for at in tiles if all(0 <= at[axis] - box[axis] < box[len(size) + axis] for axis in axes)}
    match rule["kind"]:
        case "border":
            sides = [SIDES[len(size)].index(side) for side in rule.get("sides", SIDES[len(size)])]
            return all(
                moved(at, side // 2, side % 2 or -1, size, False) in tiles
                for at in tiles.keys() - chosen
                for side in sides
            )
        case "place":
            return rule["at"] in chosen if "at" in rule else region <= chosen
        case "forbid":
            return not region & chosen
        case "count":
            return bounded(len(region & chosen))
        case "density":
            return not region or bounded(len(region & chosen) / len(region))
        case "spacing":
            return all(apart(*pair) >= rule["distance"] for pair in itertools.combinations(chosen, 2))
        case "max_run":
            run = range(rule["length"] + 1)
            return not any(
                all(moved(at, axis, step, size, periodic) in chosen for step in run) for at in chosen for axis in axes
            )
        case "mirror":
            axis = "xyz".index(rule["axis"])
            return all(tiles[moved(at, axis, size[axis] - 1 - 2 * at[axis], size, False)] == tiles[at] for at in tiles)
        case "connected" | "rooms":
            parts = {frozenset(distances([at], beside(chosen))) for at in chosen}
            if rule["kind"] == "rooms":
                return bounded(len(parts), "_count") and all(bounded(len(part), "_area") for part in parts)
            links = sum(len(beside(chosen)(at)) for at in chosen) // 2
            return len(parts) == 1 and (rule["loops"] or links == len(chosen) - 1)
    if "solid" in rule:
        steps = distances(
            having("from"), lambda at: jumps(at, tiles.keys() - having("solid", "hazards"), having("solid"), rule)
        )
    else:
        steps = distances(having("from"), beside(having("through", "from", "to")))
    lengths = [steps[at] for at in having("to") if at in steps]
    return bool(lengths) and bounded(min(lengths), "_length")
