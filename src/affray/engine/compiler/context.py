"""What is at hand while a function's machine code is written: its line, its checks, and its casts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from numba import types
from numba.core import cgutils, errors, lowering
from numba.core.cpu import CPUContext
from numba.core.ir import unknown_loc

from affray.engine.compiler.memory import WORD
from affray.engine.compiler.shapes import NoShape

EXACT_IN_A_FLOAT = 2**53
TOO_LARGE = "a number here is too large for compiled code"


class GaveUp(RuntimeError):
    """Compiled code met a value on which it might not agree with Python. It has a file, a line and a reason."""


@dataclass(frozen=True, eq=False)
class Constant:
    """A value that is known when compiling, with the type that Numba is to give it."""

    value: Any
    _numba_type_: types.Type

    def __iter__(self) -> Iterator[Any]:
        yield from self.value


def cannot(what: str, location: Any = None) -> Exception:
    error: Exception = errors.TypingError(f"compiled code cannot {what}", loc=location)
    return error


@contextmanager
def placed_at(location: Any) -> Iterator[None]:
    """A refusal in here is given that line."""
    try:
        yield
    except (errors.TypingError, NoShape) as error:
        raise errors.TypingError(str(error), loc=location) from error


def present(shape: types.Type) -> types.Type:
    """`X` for `X | None`."""
    return shape.type if isinstance(shape, types.Optional) else types.unliteral(shape)


class Context(CPUContext):
    is_rule_code = False
    """Otherwise it is the engine's own, and Numba's meaning of everything holds."""
    is_checked = False
    """Only a designer's rules pay for checks. The limits on a sheet keep our own rules' numbers small."""
    is_designers = False
    is_generator = False
    location = unknown_loc
    shapes: Any = None

    def give_up_if(self, builder: Any, condition: Any, reason: str) -> None:
        with builder.if_then(condition, likely=False):
            where = str(self.location.filename), self.location.line
            self.call_conv.return_user_exc(builder, GaveUp, (*where, reason))

    def check(self, builder: Any, holds: Any, reason: str) -> None:
        if self.is_checked:
            self.give_up_if(builder, builder.not_(holds), reason)

    def check_size(self, builder: Any, whole: Any, most: int) -> None:
        shifted = builder.add(whole, WORD(most))
        self.check(builder, builder.icmp_unsigned("<", shifted, WORD(2 * most)), TOO_LARGE)

    def get_constant_generic(self, builder: Any, shape: types.Type, value: Any) -> Any:
        return super().get_constant_generic(
            builder, shape, value.value if isinstance(value, Constant) else value
        )

    def cast(self, builder: Any, value: Any, source: types.Type, target: types.Type) -> Any:
        """Numba casts wherever two paths meet. In rule code the result must equal what went in."""
        if source == target or not self.is_rule_code:
            return super().cast(builder, value, source, target)
        if hasattr(source, "cast_to"):
            return source.cast_to(self, builder, value, target)
        if isinstance(source, types.Optional) and not isinstance(target, types.Optional):
            optional = self.make_helper(builder, source, value)
            self.give_up_if(
                builder, builder.not_(cgutils.as_bool_bit(builder, optional.valid)), "this is None"
            )
            return self.cast(builder, optional.data, source.type, target)
        if hasattr(target, "cast_from"):
            return target.cast_from(self, builder, value, source)
        if is_whole(source) and isinstance(target, types.Float):
            whole = self.cast(builder, value, source, types.int64)
            self.check_size(builder, whole, EXACT_IN_A_FLOAT)
            return builder.sitofp(whole, self.get_value_type(target))
        if not _keeps_its_value(source, target):
            raise cannot(f"take {source} for {target}")
        return super().cast(builder, value, source, target)


def is_whole(shape: types.Type) -> bool:
    return isinstance(shape, types.Integer | types.Boolean | types.IntEnumMember)


def _keeps_its_value(source: types.Type, target: types.Type) -> bool:
    if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
        return getattr(target, "instance_class", None) in (None, getattr(source, "instance_class", None))
    widens = is_whole(source) and isinstance(target, types.Integer)
    return widens or isinstance(target, types.Optional) or types.unliteral(source) == target


class Lowering(lowering.Lower):
    def pre_lower(self) -> None:
        """LLVM would copy what `noalias` says to every load and store that it inlines, for no gain."""
        super().pre_lower()
        for argument in self.function.args:
            argument.attributes.discard("noalias")

    def lower_inst(self, inst: Any) -> None:
        self.context.location = inst.loc
        super().lower_inst(inst)
