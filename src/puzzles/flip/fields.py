"""A flip game as its file has it."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from ...core.errors import Choice, InputError
from ...core.fields import AnyCase, Fields, GridName, Name, NamedShape, Natural, OneOrMore, Picture, Size, Wrap, plain
from ...core.puzzle import Expect, Puzzle
from ...pieces import Orient, Piece, Pieces

Button = int | tuple[int, int] | tuple[int, int, int]
Unbounded = Annotated[Literal["unbounded"], AnyCase]


def without_effect(cause: str, field: str) -> InputError:
    """The refusal of a field that plays no part in this game."""
    choices = [Choice("it plays no part", {field: None})]
    return InputError(f"{cause}; leave `{field}` out", field, code="no-effect", choices=choices)


class Pressed(Fields):
    """A button that has been pressed some number of times."""

    button: Button
    times: Annotated[int, Field(ge=0, lt=1 << 16)] = 1


class PressLimit(Fields):
    """The presses of some buttons add up to a number in a range."""

    buttons: tuple[Button, ...] | str | int | None = Field(default=None, description="By default, all.")
    min: Natural | None = None
    max: Natural | None = None


class FlipFields(Puzzle):
    """The fields alone. The readers take this base of `Flip`, since `Flip` itself imports them."""

    kind: Annotated[Literal["flip"], AnyCase] = "flip"
    board: Picture = Field(default=None, description="Off: 0 . ~ -. On: 1 * # x. Digits are states, and _ is a hole.")
    size: Size | NamedShape | None = Field(default=None, description='The sides, or "hexagon:4", in place of board.')
    grid: GridName = "square"
    symbols: str | tuple[Name, ...] | None = Field(default=None, description="The pictures' symbols, state 0 first.")
    states: Annotated[int | Unbounded | tuple[Any, ...] | str, BeforeValidator(plain)] = Field(
        2, union_mode="left_to_right", description="A press adds 1 modulo this: one number, or one for each light."
    )
    rule: Picture = Field(
        default=None, description="plus, neighbors, king, diagonal, knight, row-column, merlin, or a picture."
    )
    wrap: Wrap = Field(default=False, description="The last column joins the first, or the last row, or both.")
    fold: bool = Field(default=False, description="The board is the net of a cube, and is played on its surface.")
    goal: Annotated[Any, WithJsonSchema({"type": ["string", "array", "integer"]})] = Field(
        default=None, description="off, on, uniform, one symbol or state, or a picture in which ? is any state."
    )
    pressed: tuple[Button | Pressed, ...] | str | int = Field(
        default=(), description="Buttons that are already pressed."
    )
    locked: tuple[Button, ...] | str | int = Field(default=(), description="Buttons that may not be pressed.")
    costs: Picture = Field(default=None, description="The cost of each button, in the shape of the answer.")
    lights: Picture = Field(default=None, description="The states of lights that are on no grid.")
    buttons: tuple[tuple[int | tuple[int, int], ...], ...] | None = Field(
        default=None, description="For each button, the lights that it changes; [light, amount] adds another amount."
    )
    edges: Annotated[Any, WithJsonSchema({"type": "array"})] = Field(
        default=None, description="Pairs of neighboring lights. The library also takes a NetworkX graph."
    )
    directed: bool = Field(default=False, description="An edge works only from its first light to its second.")
    nodes: tuple[Any, ...] | None = Field(default=None, description="A label for each light of a graph.")
    positions: tuple[tuple[float, float], ...] | None = Field(default=None, description="Where each is drawn: x, y.")
    rules: Annotated[tuple[PressLimit | str, ...], OneOrMore] = Field(
        default=(), description='Tables of buttons, min and max; or "apart": no two pressed buttons are neighbors.'
    )
    objective: Annotated[Literal["presses", "buttons"], AnyCase] = Field(
        default="presses", description="Whether a button pays its cost for each press, or once."
    )
    pieces: Pieces | None = Field(default=None, description="In place of buttons: each is laid once, and steps lights.")
    orient: Orient | None = Field(default=None, description="How the pieces may turn; by default not at all.")

    _nested: ClassVar[dict[str, type[Fields]]] = {
        "expect": Expect,
        "rules": PressLimit,
        "pieces": Piece,
        "pressed": Pressed,
    }
