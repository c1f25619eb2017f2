"""`Form.raised` for a hero's sheet, compiled, so that rewards can be.

The word before a sheet has the address of room for copies of it, or 0 if it has none. The word before that
has a bit for each of its numbers that has been raised. The room's first word says how much of it is used.
"""

from functools import cache
from typing import Any

from numba import types

from affray.engine.compiler.calls import Code
from affray.engine.compiler.constants import constant
from affray.engine.compiler.context import cannot, present
from affray.engine.compiler.memory import WORD, ZERO, field_of
from affray.engine.compiler.shapes import TEXT, Record, width
from affray.kit import Sheet
from affray.kit.forms import bounds

ROOM, RAISED = -1, -2
WORDS_OF_ROOM = 8_192
MOST_NUMBERS = 63


@cache
def numbers_on(sheet: type[Sheet]) -> tuple[str, ...]:
    """Those that compiled code can raise, in the order of their bits."""
    fields = sheet.model_fields
    numbers = (name for name in sheet.field_names().values() if fields[name].annotation is int)
    return tuple(name for name in numbers if name != "count")[:MOST_NUMBERS]


def raised_sheet(sheet: types.Type, name: types.Type, amount: types.Type) -> Code:
    record = present(sheet)
    if not (isinstance(record, Record) and issubclass(record.cls, Sheet)):
        raise cannot("raise a number that is not on a fighter's sheet")
    size = record.header_size + sum(width(slot.shape) for slot in record.slots.values())

    def emit(context: Any, builder: Any, old: Any, key: Any, rise: Any) -> Any:
        def word(address: Any, offset: int) -> Any:
            return builder.gep(address, [WORD(offset)])

        room_address = builder.load(word(old, ROOM))
        context.give_up_if(builder, builder.icmp_signed("==", room_address, ZERO), "this sheet is no hero's")
        room = builder.inttoptr(room_address, WORD.as_pointer())
        used = builder.load(room)
        is_full = builder.icmp_signed(">=", used, WORD(WORDS_OF_ROOM - size))
        context.give_up_if(builder, is_full, "this sheet is raised too many times")
        builder.store(builder.add(used, WORD(size)), room)
        new, raised_bit = word(builder.gep(room, [used]), 1 + record.header_size), ZERO
        for field, slot in record.slots.items():
            memory, address = field_of(context, builder, record, old, field)
            value = memory.read(address, slot.shape)
            if field in numbers_on(record.cls):
                is_named = builder.icmp_signed("==", key, WORD(constant(record.shapes, field).value))
                higher = _within(builder, builder.add(value, rise), *bounds(record.cls.model_fields[field]))
                value = builder.select(is_named, higher, value)
                raised_bit = builder.select(
                    is_named, WORD(1 << numbers_on(record.cls).index(field)), raised_bit
                )
            memory.write(field_of(context, builder, record, new, field)[1], slot.shape, value)
        context.give_up_if(
            builder, builder.icmp_signed("==", raised_bit, ZERO), "the sheet has no such number"
        )
        builder.store(room_address, word(new, ROOM))
        builder.store(builder.or_(builder.load(word(old, RAISED)), raised_bit), word(new, RAISED))
        return new

    return Code(record, (record, TEXT, types.int64), emit)


def _within(builder: Any, number: Any, least: int, most: int) -> Any:
    number = builder.select(builder.icmp_signed(">", number, WORD(most)), WORD(most), number)
    return builder.select(builder.icmp_signed("<", number, WORD(least)), WORD(least), number)
