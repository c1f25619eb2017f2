"""What compiled code can call: rule functions, methods, and the constructors of named tuples."""

import inspect
from collections.abc import Callable
from types import NoneType
from typing import Any, get_args

from numba import types
from numba.core import errors
from numba.core.registry import cpu_target
from numba.core.typing.templates import Signature, fold_arguments, signature
from numba.extending import lower_builtin, models, register_model

from affray.engine.compiler.meaning import require_fit
from affray.engine.compiler.memory import AddressModel
from affray.engine.compiler.shapes import Record


class Callee(types.Callable, types.Dummy):
    """Takes its arguments as the Python function does: by position, by name, or by default."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.parameters = inspect.signature(function)
        super().__init__(function.__qualname__)

    @property
    def key(self) -> object:
        return id(self)

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Signature:
        def as_given(index: int, parameter: inspect.Parameter, shape: types.Type) -> types.Type:
            # Otherwise a function would be compiled again wherever a checked `X | None` is passed to it.
            takes_none = isinstance(parameter.annotation, str) or NoneType in get_args(parameter.annotation)
            is_annotated = parameter.annotation not in (parameter.empty, Any, object)
            narrowed = isinstance(shape, types.Optional) and is_annotated and not takes_none
            return types.unliteral(shape.type if narrowed else shape)

        def by_default(index: int, parameter: inspect.Parameter, default: object) -> types.Type:
            return context.resolve_value_type(default)

        shapes = fold_arguments(self.parameters, args, dict(kws), as_given, by_default, None)
        return signature(self.returns(shapes), *shapes).replace(pysig=self.parameters)

    def returns(self, arguments: tuple[types.Type, ...]) -> types.Type:
        raise NotImplementedError

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True


class Rule(Callee):
    """A Python function, compiled once for each set of argument types."""

    def __init__(self, function: Callable[..., Any], compile_for: Callable[[Any, Any], Any]) -> None:
        super().__init__(function)
        self.compile_for = compile_for
        self.results: dict[object, Any] = {}

    def returns(self, arguments: tuple[types.Type, ...]) -> types.Type:
        if arguments not in self.results:
            self.results[arguments] = errors.TypingError(f"{self.name} calls itself: use a loop instead")
            try:
                compiled = self.compile_for(self.function, arguments)
            except Exception as error:
                self.results[arguments] = error
            else:
                self.results[arguments] = compiled.signature.return_type
                target = cpu_target.target_context
                target.insert_user_function((self, arguments), compiled.fndesc, [compiled.library])
        if isinstance(self.results[arguments], Exception):
            raise self.results[arguments]
        return self.results[arguments]

    def get_impl_key(self, sig: Signature) -> object:
        return self, sig.args


class Constructor(Callee):
    """Builds a named tuple with its annotated types, whichever of its members are None this time."""

    def __init__(self, cls: type, shape: types.BaseTuple) -> None:
        super().__init__(cls)
        self.shape = shape

    def returns(self, arguments: tuple[types.Type, ...]) -> types.Type:
        for name, given, member in zip(self.shape.fields, arguments, self.shape, strict=True):
            require_fit(given, member, f"{self.name}.{name}")
        return self.shape

    def get_impl_key(self, sig: Signature) -> object:
        return Constructor


@lower_builtin(Constructor, types.VarArg(types.Any))
def construct(context: Any, builder: Any, sig: Signature, args: Any) -> Any:
    members = zip(args, sig.args, sig.return_type, strict=True)
    return context.make_tuple(
        builder, sig.return_type, [context.cast(builder, *member) for member in members]
    )


class Inline(Callee):
    """A function whose compiled form is a few machine instructions, which `emit` writes.

    `result` is a type, or gives one from the arguments' types.
    """

    def __init__(self, function: Callable[..., Any], result: Any, emit: Callable[..., Any]) -> None:
        super().__init__(function)
        self.result = result
        target = cpu_target.target_context
        target.insert_func_defn([(emit, self, (types.VarArg(types.Any),))])

    def returns(self, arguments: tuple[types.Type, ...]) -> types.Type:
        return self.result if isinstance(self.result, types.Type) else self.result(*arguments)

    def get_impl_key(self, sig: Signature) -> object:
        return self


class Method(types.Callable):
    """A method together with the object that it was taken from."""

    def __init__(self, callee: Callee, owner: Record) -> None:
        self.callee, self.owner = callee, owner
        super().__init__(f"{owner}.{callee.function.__name__}")

    @property
    def key(self) -> object:
        return self.callee, self.owner

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Signature:
        return self.callee.get_call_type(context, (self.owner, *args), kws).as_method()

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return self.callee.get_call_signatures()

    def get_impl_key(self, sig: Signature) -> object:
        return self.callee.get_impl_key(sig)


register_model(Method)(AddressModel)
for _callee in (Rule, Constructor, Inline):
    register_model(_callee)(models.OpaqueModel)
