"""Forms of source that rewriting.py treats in ways of their own."""

import ast


def flag_sought(loop: ast.For) -> tuple[str, ast.expr] | None:
    """For a loop that is all one `if ally.asleep and …:` or `if other.charmer is fighter:`."""
    match loop:
        case ast.For(ast.Name(item), _, [ast.If(test, _, [])]):
            match test.values[0] if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else test:
                case ast.Attribute(ast.Name(owner), flag) if owner == item:
                    return flag, ast.Constant("anything")
                case ast.Compare(ast.Attribute(ast.Name(owner), flag), [ast.Is()], [ast.Name(other)]):
                    return (flag, ast.Name(other, ast.Load())) if owner == item != other else None
    return None


def text_told(node: ast.Expr) -> ast.expr | None:
    """What `fight.tell` is given here, if that is text which is put together."""
    match node.value:
        case ast.Call(
            ast.Attribute(ast.Name(), "tell"), [ast.JoinedStr() | ast.BinOp() | ast.IfExp() as text], []
        ):
            return text
    return None


def pieces_of(text: ast.expr) -> list[ast.expr]:
    if isinstance(text, ast.JoinedStr):
        return [piece.value for piece in text.values if isinstance(piece, ast.FormattedValue)]
    return [text]


def _is_text_work(call: ast.Call) -> bool:
    match call.func:
        case ast.Name(id="str" | "repr" | "format" | "len" | "abs" | "min" | "max" | "sum"):
            return True
        case ast.Attribute(attr=method):
            return hasattr(str, method)
    return False


def may_change_the_fight(node: ast.expr) -> bool:
    return any(
        isinstance(part, ast.NamedExpr) or (isinstance(part, ast.Call) and not _is_text_work(part))
        for part in ast.walk(node)
    )


def is_surely_float(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(op=ast.Div()) | ast.Constant(value=float()) | ast.Call(func=ast.Name(id="float")):
            return True
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult(), right=right):
            return is_surely_float(left) or is_surely_float(right)
    return False
