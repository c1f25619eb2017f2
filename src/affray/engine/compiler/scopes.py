"""Which variables a function's source binds and reads, and making functions from source."""

import ast
from collections.abc import Collection, Iterable, Iterator
from types import CodeType
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


def parameters_of(arguments: ast.arguments) -> list[str]:
    return [each.arg for each in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)]


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """In the order of the text, leaving out inner functions and the variables of comprehensions."""
    children = [node.iter, *node.ifs] if isinstance(node, ast.comprehension) else ast.iter_child_nodes(node)
    for child in children:
        yield child
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from own_nodes(child)


class Scope:
    def __init__(self, function: ast.FunctionDef) -> None:
        self.last_bound = dict.fromkeys(parameters_of(function.args), 0)
        """Statements are numbered from 1."""
        self._statement_of: dict[ast.AST, int] = {}
        self.start_empty: set[str] = set()
        """Those that are given `[]`."""
        statement = 0
        for node in own_nodes(function):
            statement += isinstance(node, ast.stmt)
            self._statement_of[node] = statement
            match node:
                case (
                    ast.Name(id=name, ctx=ast.Store() | ast.Del())
                    | ast.FunctionDef(name=name)
                    | ast.MatchAs(name=str(name))
                ):
                    self.last_bound[name] = statement
                case ast.Assign(targets=targets, value=value):
                    self._note_empty_lists(targets, value)
                case ast.AnnAssign(target=target, value=ast.expr() as value):
                    self._note_empty_lists([target], value)

    def _note_empty_lists(self, targets: list[Any], value: ast.expr) -> None:
        if any(isinstance(part, ast.List) and not part.elts for part in ast.walk(value)):
            names = (part for target in targets for part in ast.walk(target) if isinstance(part, ast.Name))
            self.start_empty.update(name.id for name in names if isinstance(name.ctx, ast.Store))

    def __contains__(self, name: str) -> bool:
        return name in self.last_bound

    def may_change_after(self, node: ast.AST, name: str) -> bool:
        return self.last_bound[name] >= self._statement_of[node]

    def read_by(self, inner: ast.FunctionDef) -> tuple[str, ...]:
        """Python's own compiler says which."""
        outer = function_of("outer", self.last_bound, [inner], inner)
        return _inner_code(code_of(outer, "")).co_freevars


def function_of(name: str, parameters: Iterable[str], body: list[ast.stmt], at: ast.AST) -> ast.FunctionDef:
    [function] = ast.parse(f"def function({', '.join(parameters)}): pass").body
    assert isinstance(function, ast.FunctionDef)
    placed(function, at).name, function.body = name, body
    return function


def placed(node: Node, at: ast.AST) -> Node:
    for part in ast.walk(node):
        ast.copy_location(part, at)
    return node


def code_of(function: ast.FunctionDef, file: str) -> CodeType:
    return _inner_code(
        compile(ast.fix_missing_locations(ast.Module([function], [])), file, "exec", dont_inherit=True)
    )


def _inner_code(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))


def is_read(name: str, node: ast.AST, leaving_out: Collection[ast.AST]) -> bool:
    """Whether the function's own variable is, and not that of a comprehension within it."""
    match node:
        case ast.Name(id=read, ctx=ast.Load()) | ast.AugAssign(target=ast.Name(id=read)) if read == name:
            return True
    clauses = node.generators if isinstance(node, COMPREHENSIONS) else []
    if any(getattr(part, "id", None) == name for clause in clauses for part in ast.walk(clause.target)):
        return is_read(name, clauses[0].iter, leaving_out)
    return any(
        is_read(name, child, leaving_out) for child in ast.iter_child_nodes(node) if child not in leaving_out
    )
