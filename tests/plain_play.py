"""A path as the manual defines it, on sets of positions, for any keys."""

import itertools
import math


def plus(at, offset, size, wraps):
    to = (here + along for here, along in zip(at, offset, strict=True))
    return tuple(
        here % length if wraps_there else here for here, length, wraps_there in zip(to, size, wraps, strict=True)
    )


def times(count, offset):
    return tuple(count * along for along in offset)


def facings(offsets, rule):
    """Of a move of one's own."""
    from_the_side = rule.get("movement") == "platformer" and len(offsets[0]) == 2
    for swaps, x_sign, y_sign in itertools.product(
        *([[False], [1, -1], [1]] if from_the_side else [[False, True], [1, -1], [1, -1]])
    ):
        yield [(x_sign * (y if swaps else x), y_sign * (x if swaps else y), *z) for x, y, *z in offsets]


class Play:
    def __init__(self, rule, tiles, size, wraps, beside):
        """`beside` gives a walker's neighbours."""
        self.rule, self.tiles, self.size, self.wraps, self.beside = rule, tiles, size, wraps, beside
        self.jumps, self.locks = rule.get("movement") == "platformer", rule.get("locks", [])
        self.up = (0, -1) if len(size) == 2 else (0, 0, 1)
        self.level = [(1, 0), (-1, 0)] if len(size) == 2 else [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)]
        self.starts, self.goals = (
            {tuple(rule[f"{end}_at"])} if f"{end}_at" in rule else self.having(rule.get(end, ()))
            for end in ("from", "to")
        )

    def having(self, names):
        return {at for at, tile in self.tiles.items() if tile in names}

    def has(self, at, *keys):
        return at in self.tiles and any(self.tiles[at] in self.rule.get(key, ()) for key in keys)

    def step(self, at, *offsets):
        for offset in offsets:
            at = plus(at, offset, self.size, self.wraps)
        return at

    def below(self, at):
        return self.step(at, times(-1, self.up))

    def lock_opens(self, at, keys):
        """None if it is no key or door."""
        for number, lock in enumerate(self.locks):
            if self.tiles[at] in lock["key"] + lock["door"]:
                return self.tiles[at] in lock["key"] or number in keys
        return None

    def is_free(self, at, keys):
        if at not in self.tiles:
            return False
        if self.lock_opens(at, keys) is not None:
            return self.lock_opens(at, keys)
        return not self.has(at, "solid", "hazards") if self.jumps else self.has(at, "through", "from", "to", "collect")

    def is_held(self, at):
        if not (self.jumps or "floors" in self.rule):
            return True
        return self.has(self.below(at), "solid", "platforms", "ladders", "floors", "stairs") or self.has(
            at, "ladders", "ropes"
        )

    def usual_moves(self, at):
        if self.jumps:
            heights, lengths = range(self.rule["jump_height"] + 1), range(self.rule["jump_length"] + 1)
            for height, length, side in itertools.product(heights, lengths, self.level):
                rise = [self.step(at, times(count, self.up)) for count in range(height + 1)]
                yield rise + [self.step(rise[-1], times(count, side)) for count in range(1, length + 1)]
            yield from [[self.step(at, self.up)]] * self.has(at, "ladders")
            yield from [[self.below(at)]] * (not self.has(self.below(at), "platforms"))
        elif "floors" in self.rule:
            for ahead in (self.step(at, side) for side in self.level):
                yield [ahead]
                yield from [[self.step(at, self.up), self.step(ahead, self.up)]] * self.has(ahead, "stairs")
                yield from [[ahead, self.below(ahead)]] * self.has(self.below(at), "stairs")
        else:
            yield from ([to] for to in self.beside(at))

    def moves(self, at, keys):
        tries = [passed for passed in self.usual_moves(at) if all(self.is_free(one, keys) for one in passed)]
        for move in self.rule.get("moves", ()):
            needs, count = move.get("needs", []), len(move["via"])
            for offsets in facings(move["via"] + [need["at"] for need in needs], self.rule):
                via, named = offsets[:count], offsets[count:]
                passed = [self.step(at, offset) for offset in via]
                has_needs = all(
                    self.tiles.get(self.step(at, to), "?") in need["tiles"]
                    for to, need in zip(named, needs, strict=True)
                )
                if has_needs and all(
                    self.is_free(one, keys) or (offset in named and self.lock_opens(one, keys) is None)
                    for one, offset in zip(passed, via, strict=True)
                ):
                    tries.append(passed)
        for passed in tries:
            while self.jumps and self.is_free(passed[-1], keys) and not self.is_held(passed[-1]):
                passed.append(self.below(passed[-1]))
            if self.is_free(passed[-1], keys) and self.is_held(passed[-1]):
                yield passed

    def explore(self, states, denied=None):
        """The moves to each state that follows, and the cells touched."""
        steps, touched, queue = dict.fromkeys(states, 0), {at for at, _ in states}, list(states)
        for at, keys in queue:
            for passed in self.moves(at, keys):
                touched.update(passed)
                found = {number for number, lock in enumerate(self.locks) if self.having(lock["key"]) & set(passed)}
                if (state := (passed[-1], keys | (found - {denied}))) not in steps:
                    steps[state] = steps[at, keys] + 1
                    queue.append(state)
        return steps, touched

    def holds(self):
        rule, has_goal = self.rule, "to" in self.rule or "to_at" in self.rule
        plain = {"kind", "from", "to", "movement", "through", "solid", "hazards", "jump_height", "jump_length"}
        if rule.keys() <= plain | {"min_length", "max_length"} and self.starts & self.goals:
            return rule.get("min_length", 0) == 0
        starts = [(at, frozenset()) for at in self.starts if self.is_free(at, ()) and self.is_held(at)]
        steps, touched = self.explore(starts)
        lengths = [length for (at, _), length in steps.items() if at in self.goals]
        if not starts or not self.having(rule.get("collect", ())) <= touched:
            return False
        if has_goal and not (lengths and rule.get("min_length", 0) <= min(lengths) <= rule.get("max_length", math.inf)):
            return False
        for state in () if rule.get("traps", True) else steps:
            if not any(at in self.goals for at, _ in self.explore([state])[0]):
                return False
        guarded = [*(self.having(lock["key"]) for lock in self.locks[1:]), self.goals] if rule.get("ordered") else []
        return not any(cells & self.explore(starts, number)[1] for number, cells in enumerate(guarded))
