"""Finding the source of a function: the very text that its code was made from."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda


def definition_of(function: FunctionType) -> Definition | None:
    """None if it was typed at a prompt, or its file has changed since. The result must not be changed."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    definitions, codes = _read("".join(linecache.getlines(code.co_filename, function.__globals__)))
    if code not in codes:
        return None
    found = [node for node in definitions.get(code.co_firstlineno, ()) if _made(node, code)]
    return found[-1] if found else None


@lru_cache(maxsize=64)
def _read(text: str) -> tuple[dict[int, list[Definition]], set[CodeType]]:
    """Its functions by their first lines, the outermost first, and all the code that it compiles to."""
    definitions: dict[int, list[Definition]] = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
            codes = set(_within(compile(module, "", "exec", dont_inherit=True)))
            for statement in module.body:  # as a notebook runs them
                if isinstance(statement, ast.FunctionDef):
                    codes.update(_within(compile(ast.Module([statement], []), "", "exec", dont_inherit=True)))
    except (SyntaxError, ValueError):
        return {}, set()
    for node in ast.walk(module):
        if isinstance(node, Definition):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
            definitions.setdefault(first, []).append(node)
    return definitions, codes


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _within(constant)


def _made(node: Definition, code: CodeType) -> bool:
    """Lambdas can share a line, and are told apart by the columns of their instructions."""
    if isinstance(node, ast.FunctionDef):
        return node.name == code.co_name
    start, end = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    spans = [((line, left), (last, right)) for line, last, left, right in code.co_positions() if right]
    return code.co_name == "<lambda>" and (start, end) in spans
