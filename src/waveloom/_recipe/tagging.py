"""A recipe's `tags`."""

from collections.abc import Sequence
from dataclasses import replace

from .._errors import BadInput, listing, unknown, within
from .._model.tiles import Tile
from .._model.vocabulary import by_piece
from .schema import Learning, TagRule


def tagged(tiles: Sequence[Tile], recipe: Learning) -> tuple[Tile, ...]:
    """A tile's own name comes before a tag. A tag adds to any of its name that the source has."""
    names, members = {tile.name for tile in tiles}, dict[str, set[str]]()
    for tile in tiles:
        for tag in (*tile.tags, *(recipe.tiles[tile.name].tags if tile.name in recipe.tiles else ())):
            members.setdefault(tag, set()).add(tile.name)
    done = set[str]()
    pieces = {word: {tiles[number].name for number in numbers} for word, numbers in by_piece(tiles).items()}

    def named(words: Sequence[str], waiting: tuple[str, ...]) -> set[str]:
        found = set[str]()
        for word in words:
            if word not in names and word in recipe.tags and word not in done:
                resolve(word, waiting)
            if word not in names and word not in members and word not in pieces:
                raise unknown("tile or tag", word, [*(tile.name for tile in tiles), *members, *recipe.tags])
            found |= {word} if word in names else members[word] if word in members else pieces[word]
        return found

    def resolve(tag: str, waiting: tuple[str, ...]) -> None:
        if tag in waiting and tag in members:  # it means the source's tag
            return
        if tag in waiting:
            circle = listing([repr(one) for one in waiting[waiting.index(tag) :]])
            raise BadInput(f"the definition of {circle} goes round in a circle. Name tiles in it.")
        rule, waiting = recipe.tags[tag], (*waiting, tag)
        with within(f"tags.{tag}"):
            if not isinstance(rule, TagRule):
                found = named(rule, waiting)
            else:
                found = names.intersection(*(named(each, waiting) for each in rule.all)) - named(rule.without, waiting)
        members.setdefault(tag, set()).update(found)
        done.add(tag)

    for tag in recipe.tags:
        if tag not in done:
            resolve(tag, ())
    tags = {name: set[str]() for name in names}
    for tag, owners in members.items():
        for name in owners:
            tags[name].add(tag)
    return tuple(replace(tile, tags=frozenset(tags[tile.name])) for tile in tiles)
