"""What a designer would like, but does not demand."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from .._errors import BadInput
from .._validation import FileOrArray, Names, Table, Weight, one_or_many
from .base import Axis, Region, Tiles


class Preference(Table):
    """A factor on the weights of some tiles. Several are spread along an axis, or from black to white in an image."""

    tiles: Tiles
    weight: Annotated[
        tuple[Weight, ...],
        Field(min_length=1),
        BeforeValidator(one_or_many, json_schema_input_type=Weight | list[Weight]),
    ]
    along: Axis | None = None
    image: FileOrArray = None
    region: Region | None = None
    neighbor: Names = ()
    side: Names = ()

    @model_validator(mode="after")
    def _is_of_one_form(self) -> Self:
        scales = (self.along is not None) + (self.image is not None)
        if scales != (len(self.weight) > 1):
            raise BadInput("give one weight, or a list of weights with either along or image.")
        if self.neighbor and (scales or self.region):
            raise BadInput("a pair has one weight for the whole map. Leave out along, image and region.")
        if self.side and not self.neighbor:
            raise BadInput("side says where the neighbor is. Add neighbor.")
        return self
