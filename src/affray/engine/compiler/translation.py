"""From a function's bytecode to statements that Numba can type, in which every operation is one of ours."""

import inspect
import operator
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.interpreter import Interpreter

from affray import limits
from affray.dice import Dice
from affray.engine.compiler.advice import refuse_other_chance
from affray.engine.compiler.containers import to_go_through
from affray.engine.compiler.context import Constant, cannot, placed_at
from affray.engine.compiler.operations import OPERATIONS, reading, require

_AS_THEY_ARE = {
    "build_tuple",
    "cast",
    "exhaust_iter",
    "iternext",
    "pair_first",
    "pair_second",
    "static_getitem",
}
"""Expressions whose meaning in Numba is Python's. The last arises only in unpacking."""


class Reader(Interpreter):
    def get(self, name: str) -> ir.Var:
        """In a loop, a variable may be read above the line that sets it."""
        if name in self.code_locals:
            self.current_scope.get_or_define(name, self.loc)
        return super().get(name)

    def _remove_unused_temporaries(self) -> None:
        """Numba's own also merges a temporary with the variable that it is stored in, which breaks `:=`."""
        self.current_block.body = [
            statement
            for statement in self.current_block.body
            if not (isinstance(statement, ir.Assign) and statement.target.name in self.assigner.unused_dests)
        ]


def assignments(body: Any) -> Iterator[ir.Assign]:
    for block in body.blocks.values():
        yield from block.find_insts(ir.Assign)


def _is(value: Any, *ops: str) -> bool:
    return isinstance(value, ir.Expr) and value.op in ops


def read_by(statement: Any) -> list[ir.Var]:
    read = statement.value if isinstance(statement, ir.Assign) else statement
    return [read] if isinstance(read, ir.Var) else read.list_vars() if isinstance(read, ir.Inst) else []


def resolve_names(body: Any) -> None:
    """Makes a global of each `module.name`, `Class.name`, `float("inf")` and `Dice.parse("d6!")`, and drops
    those left unused."""
    known: dict[str, Any] = {}
    for assignment in assignments(body):
        source = assignment.value
        if _is(source, "getattr"):
            owner = known.get(source.value.name)
            if inspect.ismodule(owner) or isinstance(owner, type):
                source = ir.Global(source.attr, getattr(owner, source.attr), source.loc)
        elif (
            _is(source, "call")
            and callable(read := known.get(source.func.name))
            and read in (float, Dice.parse)
        ):
            match [known.get(argument.name) for argument in source.args]:
                case [str(text)]:
                    source = ir.Global(text, read(text), source.loc)
        if isinstance(source, ir.Global | ir.FreeVar | ir.Const):
            refuse_other_chance(source.value)
            if source.value is ir.UNDEFINED:
                raise cannot(f"find {source.name}", source.loc)
            known[assignment.target.name] = source.value
            assignment.value = ir.Const(source.value, source.loc, use_literal_type=False)
    used = {
        each.name for block in body.blocks.values() for statement in block.body for each in read_by(statement)
    }
    unused = known.keys() - used
    for block in body.blocks.values():
        block.body = [
            each for each in block.body if not (isinstance(each, ir.Assign) and each.target.name in unused)
        ]


def drop_dead_branches(body: Any, arguments: Any) -> None:
    """Those that test a variable which is sure to be None, such as an argument left to its default."""
    first = min(body.blocks)
    known_at: dict[int, dict[str, Any]] = {first: {}}
    ways_on: dict[int, list[int]] = {}
    waiting = [first]
    while waiting:
        block = body.blocks[label := waiting.pop()]
        known = dict(known_at[label])
        for assignment in block.find_insts(ir.Assign):
            value = _sure_value(assignment.value, known, arguments)
            known.pop(assignment.target.name, None)
            if any(value is each for each in (None, True, False, bool)):
                known[assignment.target.name] = value
        ways_on[label] = (last := block.terminator).get_targets()
        if isinstance(last, ir.Branch) and last.cond.name in known:
            ways_on[label] = [last.truebr if known[last.cond.name] else last.falsebr]
        for target in ways_on[label]:
            before = known_at.get(target)
            known_at[target] = dict(known.items() & before.items()) if before is not None else known
            if known_at[target] != before:
                waiting.append(target)
    body.blocks = {label: block for label, block in body.blocks.items() if label in ways_on}
    for label, block in body.blocks.items():
        if len(ways_on[label]) == 1:
            block.body[-1] = ir.Jump(ways_on[label][0], block.terminator.loc)


def _sure_value(value: Any, known: dict[str, Any], arguments: Any) -> Any:
    if isinstance(value, ir.Const):
        return value.value
    if isinstance(value, ir.Var):
        return known.get(value.name, ...)
    if isinstance(value, ir.Arg) and arguments[value.index] == types.none:
        return None
    if not _is(value, "binop", "unary", "call") or not all(each.name in known for each in value.list_vars()):
        return ...
    if value.op == "call" and known[value.func.name] is bool and len(value.args) == 1:
        return bool(known[value.args[0].name])
    if value.op == "binop" and value.fn in (operator.is_, operator.is_not):
        return value.fn(known[value.lhs.name], known[value.rhs.name])
    return not known[value.value.name] if value.op == "unary" and value.fn is operator.not_ else ...


class _Writer:
    """Writes a block's statements afresh."""

    def __init__(self, block: ir.Block) -> None:
        self.block, self.old, self.loc = block, block.body, block.loc
        block.body = []

    def __iter__(self) -> Iterator[Any]:
        for statement in self.old:
            self.loc = statement.loc
            yield statement

    def add(self, statement: Any) -> None:
        self.block.body.append(statement)

    def assign(self, value: Any, name: str | None = None) -> ir.Var:
        scope = self.block.scope
        target = scope.get_or_define(name, self.loc) if name else scope.redefine("$ours", self.loc)
        self.add(ir.Assign(value, target, self.loc))
        return target

    def constant(self, value: Any) -> ir.Var:
        return self.assign(ir.Const(value, self.loc, use_literal_type=False))

    def call(self, function: Any, *arguments: ir.Var) -> ir.Expr:
        return ir.Expr.call(self.constant(function), list(arguments), (), self.loc)

    def require(self, condition: ir.Var, reason: str) -> None:
        self.assign(self.call(require, condition, self.constant(Constant(reason, types.literal(reason)))))


def _set_at_the_start(body: Any, values: dict[str, Any]) -> None:
    writer = _Writer(body.blocks[min(body.blocks)])
    for name, value in values.items():
        writer.assign(writer.constant(value), name)
    writer.block.body += writer.old


def notice_unbound_variables(body: Any) -> None:
    """Numba would read 0. A variable that is not set on every path gets a flag, which is checked."""
    graph = compute_cfg_from_blocks(body.blocks)
    sets = {
        label: {each.target.name for each in block.find_insts(ir.Assign)}
        for label, block in body.blocks.items()
    }
    sets = {label: {name for name in names if not name.startswith("$")} for label, names in sets.items()}
    everything = set().union(*sets.values())
    bound = {label: set() if label == graph.entry_point() else everything for label in body.blocks}
    waiting = list(body.blocks)
    while waiting:
        label = waiting.pop()
        for target, _ in graph.successors(label):
            if (sure := bound[target] & (bound[label] | sets[label])) != bound[target]:
                bound[target] = sure
                waiting.append(target)
    doubtful: dict[int, list[str]] = {}
    for label, block in body.blocks.items():
        sure = set(bound[label])
        for statement in block.body:
            names = {each.name for each in read_by(statement)}
            doubtful[id(statement)] = sorted((names & everything) - sure)
            sure |= {statement.target.name} if isinstance(statement, ir.Assign) else set()
    flags = {name: f"{name}_is_set" for names in doubtful.values() for name in names}
    for writer in map(_Writer, body.blocks.values()) if flags else ():
        for statement in writer:
            for name in doubtful[id(statement)]:
                writer.require(
                    writer.block.scope.get_or_define(flags[name], writer.loc), f"{name} has no value"
                )
            writer.add(statement)
            if isinstance(statement, ir.Assign) and statement.target.name in flags:
                writer.assign(writer.constant(True), flags[statement.target.name])
    _set_at_the_start(body, dict.fromkeys(flags.values(), False))


def limit_loops(body: Any) -> None:
    """A `while` loop that never ends is noticed, and does not hang."""
    counters = {}
    for header in compute_cfg_from_blocks(body.blocks).loops():
        if not any(body.blocks[header].find_exprs("iternext")):
            writer, name = _Writer(body.blocks[header]), f"_affray_laps_{header}"
            left = writer.block.scope.get_or_define(name, writer.loc)
            writer.require(writer.assign(writer.call(bool, left)), "this loop never ends")
            writer.assign(writer.assign(writer.call(operator.sub, left, writer.constant(1))), name)
            writer.block.body += writer.old
            counters[name] = limits.LINES_IN_A_RULE
    _set_at_the_start(body, counters)


def use_known_operations(body: Any) -> None:
    for writer in map(_Writer, body.blocks.values()):
        for statement in writer:
            match statement:
                case ir.Assign(value=ir.Expr() as expression):
                    statement.value = _as_call(writer, expression)
                case ir.SetItem(target=items, index=index, value=item):
                    writer.assign(writer.call(operator.setitem, items, index, item))
                    continue
                case ir.Raise() | ir.StaticRaise():
                    writer.require(writer.constant(False), "this raises an exception")
                    statement = ir.StaticRaise(RuntimeError, (), writer.loc)
                case ir.PopBlock():
                    continue
                case ir.Assign() | ir.SetAttr() | ir.Jump() | ir.Branch() | ir.Return():
                    pass
                case _:
                    raise cannot("run this statement", writer.loc)
            writer.add(statement)


def _as_call(writer: _Writer, expression: ir.Expr) -> ir.Expr:
    match expression.op:
        case "binop":
            return writer.call(expression.fn, expression.lhs, expression.rhs)
        case "inplace_binop":
            function = expression.fn if expression.fn in OPERATIONS else expression.immutable_fn
            return writer.call(function, expression.lhs, expression.rhs)
        case "unary":
            return writer.call(expression.fn, expression.value)
        case "getitem":
            return writer.call(operator.getitem, expression.value, expression.index)
        case "getattr":
            return writer.call(reading(expression.attr), expression.value)
        case "getiter":
            return ir.Expr.getiter(writer.assign(writer.call(to_go_through, expression.value)), writer.loc)
        case "call" if not expression.varkwarg:
            return expression
        case op if op in _AS_THEY_ARE:
            return expression
        case "make_function" | "build_list":
            raise cannot(
                "make a list or a function without this code's source, in a file that has not changed",
                writer.loc,
            )
    raise cannot("work this out", writer.loc)


def type_constants(body: Any, program: Any) -> None:
    """An index keeps its value in its type, so that it can pick from a tuple of unlike members."""
    constants = {
        each.target.name: each.value for each in assignments(body) if isinstance(each.value, ir.Const)
    }
    calls = [each.value for each in assignments(body) if _is(each.value, "call")]
    takers = {name for name, constant in constants.items() if constant.value is operator.getitem}
    indices = {call.args[1].name for call in calls if call.func.name in takers}
    for name, constant in constants.items():
        if name in indices and type(constant.value) is int and abs(constant.value) < 2**63:
            constant.use_literal_type = True
        elif not isinstance(constant.value, Constant):
            with placed_at(constant.loc):
                constant.value = program.constant(constant.value)
