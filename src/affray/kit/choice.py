from enum import IntEnum
from typing import Any, Self

from pydantic_core import core_schema

from affray.errors import BadInput
from affray.spelling import fold_key, quoted, suggestion


class Choice(IntEnum):
    """One of a few named things. Files and saved games hold its name, never its number."""

    @property
    def key(self) -> str:
        return self.name.lower()

    def __str__(self) -> str:
        return self.key.replace("_", " ")

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    @classmethod
    def named(cls, word: object) -> Self:
        if isinstance(word, cls):
            return word
        member = cls.__members__.get(fold_key(str(word)).upper())
        if member is None:
            raise BadInput(f"{quoted(word)} is not known: {suggestion(str(word), (m.key for m in cls))}")
        return member

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.named,
            json_schema_input_schema=core_schema.literal_schema([member.key for member in cls]),
            serialization=core_schema.plain_serializer_function_ser_schema(lambda member: member.key),
        )
