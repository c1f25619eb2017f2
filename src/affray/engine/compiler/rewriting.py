"""Rewrites a function's source, so that its comprehensions, lambdas, lists and slices are plain calls.

Each comprehension becomes a function of its own, which is called where it stood, so all is evaluated
in Python's order. Working on source keeps this the same on every version of Python.
"""

import ast
import builtins
from copy import deepcopy
from operator import attrgetter, itemgetter
from types import FunctionType, ModuleType
from typing import Any

from numba.core.ir import Loc

from affray.engine.compiler import sequences
from affray.engine.compiler.context import cannot
from affray.engine.compiler.fingerprint import closure_of
from affray.engine.compiler.operations import closure, reading
from affray.engine.compiler.patterns import (
    flag_sought,
    is_surely_float,
    may_change_the_fight,
    pieces_of,
    text_told,
)
from affray.engine.compiler.scopes import (
    COMPREHENSIONS,
    Scope,
    code_of,
    function_of,
    is_read,
    own_nodes,
    parameters_of,
    placed,
)
from affray.engine.compiler.shortcuts import unless_none_has
from affray.engine.compiler.source import definition_of

OURS = "_affray_"
"""Begins each name that is not the designer's."""
_GROWING = {"append": sequences.appended, "extend": sequences.extended}


def rewritten(function: FunctionType) -> FunctionType:
    """It takes the same arguments, and knows nothing of their defaults."""
    code, names, cells = function.__code__, function.__globals__, function.__closure__
    definition = definition_of(function)
    if definition and any(map(_needs_rewriting, own_nodes(definition))):
        names, cells = names | closure_of(function), None
        code = _Rewriter(_as_statement(deepcopy(definition)), names, code.co_filename).code()
    copy = FunctionType(code, names, closure=cells)
    copy.__qualname__, copy.__module__ = function.__qualname__, function.__module__
    return copy


def _needs_rewriting(node: ast.AST) -> bool:
    match node:
        case ast.Assert(msg=ast.expr()) | ast.keyword(arg="key"):
            return True
        case ast.Expr() if text_told(node):
            return True
        case ast.For() if flag_sought(node):
            return True
    displays = ast.List | ast.Set | ast.Dict | ast.Slice | ast.Starred
    return isinstance(node, (*COMPREHENSIONS, displays, ast.Lambda, ast.FunctionDef, ast.Raise))


def _as_statement(definition: ast.FunctionDef | ast.Lambda, first: str | None = None) -> ast.FunctionDef:
    body: Any = definition.body if isinstance(definition, ast.FunctionDef) else [ast.Return(definition.body)]
    parameters = [*filter(None, [first]), *parameters_of(definition.args)]
    return function_of(getattr(definition, "name", "<lambda>"), parameters, body, definition)


def _load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _tuple(members: Any) -> ast.Tuple:
    return ast.Tuple(list(members), ast.Load())


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef, names: dict[str, Any], file: str) -> None:
        self.function, self.names, self.file = function, names, file
        self.scope = Scope(function)
        self._require_assignments_stay_inside()

    def code(self) -> Any:
        self.generic_visit(self.function)
        return code_of(self.function, self.file)

    def _cannot(self, what: str, node: Any) -> Exception:
        return cannot(what, Loc(self.file, node.lineno))

    def _require_assignments_stay_inside(self) -> None:
        binding: dict[str, list[ast.AST]] = {}
        for node in own_nodes(self.function):
            for part in own_nodes(node) if isinstance(node, COMPREHENSIONS) else ():
                if isinstance(part, ast.NamedExpr):
                    binding.setdefault(part.target.id, []).append(node)
        for name, comprehensions in binding.items():
            if is_read(name, self.function, leaving_out=comprehensions):
                raise self._cannot(
                    f"take {name} out of the comprehension that sets it with :=", comprehensions[0]
                )

    def _constant(self, value: object) -> ast.Name:
        self.names[name := f"{OURS}{len(self.names)}"] = value
        return _load(name)

    def _call(self, function: object, at: ast.AST, *args: ast.expr, keywords: Any = ()) -> ast.expr:
        return ast.copy_location(ast.Call(self._constant(function), list(args), list(keywords)), at)

    def _made(self, inner: ast.FunctionDef) -> FunctionType:
        inner.name = f"{inner.name}_{inner.lineno}_{inner.col_offset}"
        return FunctionType(_Rewriter(inner, self.names, self.file).code(), self.names)

    def _captured(self, inner: ast.FunctionDef, node: ast.AST, is_kept: bool) -> tuple[str, ...]:
        """They are copied. If the function `is_kept` to run later, Python would see any change to them."""
        captured = self.scope.read_by(inner)
        for name in captured:
            if is_kept and self.scope.may_change_after(node, name):
                raise self._cannot(f"let {name} change after this has taken it", node)
        return captured

    def _global(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(id=name) if name not in self.scope:
                return self.names.get(name, getattr(builtins, name, None))
            case ast.Attribute(value=owner, attr=name) if isinstance(
                module := self._global(owner), ModuleType
            ):
                return getattr(module, name, None)
        return None

    def _as_lambda(self, node: ast.expr) -> ast.expr:
        """For `attrgetter("hp")` and `itemgetter(0)`."""
        if isinstance(node, ast.Call) and all(isinstance(each, ast.Constant) for each in node.args):
            for getter, form in ((attrgetter, "item.{}"), (itemgetter, "item[{}]")):
                if self._global(node.func) is getter:
                    parts = ", ".join(form.format(ast.literal_eval(each)) for each in node.args)
                    return placed(ast.parse(f"lambda item: ({parts})", mode="eval").body, node)
        return node

    def _fused(self, model: Any, node: Any, args: Any = (), keywords: Any = ()) -> ast.expr:
        """A call to a copy of `model`, one of sequences.py's, with the comprehension's loops for its own."""
        inner = self._copy_of(model, node)
        [loop] = [statement for statement in inner.body if isinstance(statement, ast.For)]
        item = _tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
        body: list[ast.stmt] = [ast.copy_location(ast.Assign([loop.target], item), node), *loop.body]
        for clause in reversed(node.generators):
            for condition in reversed(clause.ifs):
                body = [ast.copy_location(ast.If(condition, body, []), condition)]
            items = loop.iter if clause is node.generators[0] else clause.iter
            body = [ast.copy_location(ast.For(clause.target, items, body, []), clause.iter)]
        inner.body[inner.body.index(loop)] = body[0]
        captured = self._captured(inner, node, is_kept=model is sequences.each)
        inner.args.args[:0] = [ast.arg(name) for name in captured]
        function = self._made(inner)
        function.__defaults__ = model.__defaults__
        function.__kwdefaults__ = {OURS + name: value for name, value in (model.__kwdefaults__ or {}).items()}
        given = [*map(_load, captured), *map(self.visit, [node.generators[0].iter, *args])]
        options = [ast.keyword(f"{OURS}{each.arg}", each.value) for each in keywords]
        return self._call(function, node, *given, keywords=options)

    def _copy_of(self, model: FunctionType, at: ast.AST) -> ast.FunctionDef:
        original = definition_of(model)
        assert isinstance(original, ast.FunctionDef)
        copy: ast.FunctionDef = placed(deepcopy(original), at)
        copy.returns, copy.args.defaults, copy.args.kw_defaults = None, [], [None] * len(copy.args.kwonlyargs)
        own, outside = Scope(copy), vars(builtins) | model.__globals__
        for node in list(ast.walk(copy)):
            if isinstance(node, ast.arg):
                node.arg, node.annotation = OURS + node.arg, None
            elif isinstance(node, ast.Name):
                node.id = OURS + node.id if node.id in own else self._constant(outside[node.id]).id
        return copy

    def _closure(self, node: ast.Lambda | ast.FunctionDef, is_kept: bool) -> ast.expr:
        arguments = node.args
        has_more = arguments.defaults or arguments.kwonlyargs or arguments.vararg or arguments.kwarg
        if has_more or getattr(node, "decorator_list", None):
            raise self._cannot("make a function that has defaults or decorators", node)
        captured = self._captured(_as_statement(node), node, is_kept)
        if not captured:
            return self._constant(self._made(_as_statement(node)))
        inner = _as_statement(node, first=f"{OURS}captured")
        inner.body[:0] = placed(ast.parse(f"{', '.join(captured)}, = {OURS}captured"), node).body
        return self._call(closure, node, self._constant(self._made(inner)), _tuple(map(_load, captured)))

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        return self._closure(node, is_kept=True)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        if any(isinstance(part, ast.Nonlocal) for part in ast.walk(node)):
            raise self._cannot("use nonlocal", node)
        target = ast.Name(node.name, ast.Store())
        return ast.copy_location(ast.Assign([target], self._closure(node, is_kept=True)), node)

    def _key(self, node: ast.expr) -> Any:
        key = self._as_lambda(node)
        return self._closure(key, is_kept=False) if isinstance(key, ast.Lambda) else self.visit(key)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        built_in = next((known for known in sequences.FUSED if known is self._global(node.func)), None)
        takes_key = built_in or (isinstance(node.func, ast.Attribute) and node.func.attr == "sort")
        for each in node.keywords:
            each.value = self._key(each.value) if takes_key and each.arg == "key" else self.visit(each.value)
        if built_in is None or not node.args or any(isinstance(each, ast.Starred) for each in node.args):
            node.func, node.args = self.visit(node.func), list(map(self.visit, node.args))
            return node
        if built_in in (min, max) and len(node.args) > 1 and node.keywords:
            node.args = [_tuple(node.args)]
        first, *others = node.args
        if built_in is sum and isinstance(first, ast.GeneratorExp | ast.ListComp):
            is_sure = is_surely_float(first.elt) and not others and not node.keywords
            node.keywords.append(ast.keyword("is_surely_float", ast.Constant(is_sure)))
        if isinstance(first, ast.GeneratorExp):
            return self._fused(sequences.FUSED[built_in], first, others, node.keywords)
        node.args = list(map(self.visit, node.args))
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        return self._fused(sequences.each, node)

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        return self._fused(sequences.list_of, node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        return self._fused(sequences.set_of, node)

    def visit_DictComp(self, node: ast.DictComp) -> ast.expr:
        return self._fused(sequences.mapping_of, node)

    def _listed(self, node: ast.List | ast.Set | ast.Tuple) -> ast.expr:
        if node.elts and not any(isinstance(each, ast.Starred) for each in node.elts):
            return self._call(sequences.list_of, node, _tuple(map(self.visit, node.elts)))
        listed = self._call(sequences.new_list, node)
        for each in node.elts:
            more = self.visit(each.value) if isinstance(each, ast.Starred) else _tuple([self.visit(each)])
            listed = self._call(sequences.extended, node, listed, more)
        return listed

    def visit_List(self, node: ast.List) -> ast.AST:
        return self._listed(node) if isinstance(node.ctx, ast.Load) else self.generic_visit(node)

    def visit_Set(self, node: ast.Set) -> ast.expr:
        return self._call(sequences.set_of, node, self._listed(node))

    def visit_Tuple(self, node: ast.Tuple) -> ast.AST:
        if isinstance(node.ctx, ast.Load) and any(isinstance(each, ast.Starred) for each in node.elts):
            return self._call(sequences.as_tuple, node, self._listed(node))
        return self.generic_visit(node)

    def visit_Dict(self, node: ast.Dict) -> ast.expr:
        if not node.keys or None in node.keys:
            raise self._cannot("make a dict that is empty, or made of others", node)
        pairs = _tuple(map(_tuple, zip(node.keys, node.values, strict=True)))
        return self._call(sequences.mapping_of, node, self.visit(pairs))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        match node:
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.List(elts) | ast.Set(elts)]):
                node.comparators = [_tuple(elts)]
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(cut := node.slice, ast.Slice) or not isinstance(node.ctx, ast.Load):
            return node
        bounds = (bound or ast.Constant(None) for bound in (cut.lower, cut.upper, cut.step))
        return self._call(sequences.sliced, node, node.value, *bounds)

    def visit_Expr(self, node: ast.Expr) -> Any:
        if text := text_told(node):  # nobody hears it, so only what may roll or assign is worked out
            needed = list(filter(may_change_the_fight, pieces_of(text)))
            return [
                ast.copy_location(ast.Expr(self.visit(part)), node) for part in needed or [ast.Constant(None)]
            ]
        match node.value:  # Numba learns what an empty list is to hold only from an assignment
            case ast.Call(ast.Attribute(ast.Name(name), method), [more], []) if method in _GROWING:
                if name in self.scope.start_empty:
                    grown = self._call(_GROWING[method], node, _load(name), self.visit(more))
                    return ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], grown), node)
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node.targets:
            case [ast.Subscript(value=items, slice=ast.Slice(lower=None, upper=None, step=None))]:
                fresh = self._call(sequences.list_of, node, self.visit(node.value))
                return ast.copy_location(
                    ast.Expr(self._call(sequences.overwrite, node, fresh, self.visit(items))), node
                )
            case [ast.Tuple(targets) | ast.List(targets)] if any(
                isinstance(each, ast.Starred) for each in targets
            ):
                return self._unpacked(node, targets)
        return self.generic_visit(node)

    def _unpacked(self, node: ast.Assign, targets: list[ast.expr]) -> list[ast.stmt]:
        """`first, *rest = …`"""
        star = [isinstance(each, ast.Starred) for each in targets].index(True)
        after, items, length = (
            len(targets) - star - 1,
            f"{OURS}unpacked_{len(self.names)}",
            self._constant(len).id,
        )
        places = [*range(star), f"{star}:{-after or ''}", *range(-after, 0)]
        text = [
            f"{items} = 0",
            f"assert {length}({items}) >= {star + after}",
            *(f"_ = {items}[{at}]" for at in places),
        ]
        first, check, *parts = self.generic_visit(placed(ast.parse("; ".join(text)), node)).body  # type: ignore[attr-defined]
        first.value = self._call(sequences.list_of, node, self.visit(node.value))
        for part, target in zip(parts, targets, strict=True):
            part.targets = [self.visit(target.value if isinstance(target, ast.Starred) else target)]
        return [first, check, *parts]

    def visit_For(self, node: Any) -> ast.AST:
        if (found := flag_sought(node)) and not is_read(node.target.id, self.function, node.body):
            flag, sought = found
            node.iter = self._call(
                unless_none_has, node.iter, node.iter, self._constant(reading(flag)), sought
            )
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.annotation = ast.Constant(None)
        return self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.msg = None
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        """Its message may need text, and plain Python will give that."""
        return ast.copy_location(ast.Raise(self._constant(RuntimeError)), node)
