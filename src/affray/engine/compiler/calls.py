"""What compiled code can call: rule functions, methods, operations, and the constructors of named tuples."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from inspect import Parameter
from types import NoneType
from typing import Any, NamedTuple, TypeVar, get_args

from numba import types
from numba.core import cgutils, errors, imputils
from numba.core.callconv import excinfo_ptr_t
from numba.core.registry import cpu_target
from numba.core.typing.templates import Signature, signature
from numba.extending import lower_builtin, models, register_model

from affray.engine.compiler.context import Constant, cannot, present
from affray.engine.compiler.fingerprint import is_designers
from affray.engine.compiler.lists import NEVER, NOTHING, MayBeEmpty, is_sequence, storage_of, uses_storage
from affray.engine.compiler.meaning import require_fit
from affray.engine.compiler.shapes import Row, shapes_within


def define_code(key: object, emit: Callable[..., Any]) -> None:
    cpu_target.target_context.insert_func_defn([(emit, key, (types.VarArg(types.Any),))])


class Callee(types.Callable, types.Dummy):
    """Takes its arguments as the Python function does: by position, by name, or by default."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._calls: dict[object, Signature] = {}
        super().__init__(function.__qualname__)

    @property
    def key(self) -> object:
        return id(self)

    @cached_property
    def parameters(self) -> inspect.Signature:
        return inspect.signature(self.function, follow_wrapped=False)

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Signature:
        call = tuple(args), tuple(dict(kws).items())
        if call not in self._calls:
            self._calls[call] = self.signature_for(tuple(args), dict(kws))
        return self._calls[call]

    def signature_for(self, args: tuple[types.Type, ...], kws: dict[str, types.Type]) -> Signature:
        try:
            given = self.parameters.bind(*args, **kws).arguments
        except TypeError as error:
            raise cannot(f"call {self.name}: {error}") from None
        shapes, parameters = [], []
        for name, parameter in self.parameters.parameters.items():
            if parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
                raise cannot(f"call {self.name}, which takes any number of arguments")
            default = None if name in given else self.default_for(parameter)
            shapes.append(default._numba_type_ if default else self.as_given(parameter, given[name]))
            parameters.append(Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=default))
        return signature(self.returns(tuple(shapes)), *shapes).replace(pysig=inspect.Signature(parameters))

    def as_given(self, parameter: Parameter, shape: types.Type) -> types.Type:
        return types.unliteral(shape)

    def default_for(self, parameter: Parameter) -> Constant:
        return Constant(parameter.default, cpu_target.typing_context.resolve_value_type(parameter.default))

    def returns(self, arguments: tuple[types.Type, ...]) -> types.Type:
        raise NotImplementedError

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True

    def get_impl_key(self, sig: Signature) -> object:
        return self, sig.args


class Rule(Callee):
    """A Python function, compiled once for each set of argument types."""

    def __init__(self, function: Callable[..., Any], program: Any) -> None:
        super().__init__(function)
        self.program = program
        self.results: dict[object, Any] = {}

    def as_given(self, parameter: Parameter, shape: types.Type) -> types.Type:
        """Our own functions are not compiled again for an `X | None` where they are known to take only `X`."""
        if parameter.annotation is MayBeEmpty:
            return shape
        if any(part == NEVER for part in shapes_within(shape)):
            raise cannot("tell what an empty list is to hold")
        wanted = parameter.annotation
        wanted = (wanted.__bound__ or Any) if isinstance(wanted, TypeVar) else wanted
        takes_none = wanted in (parameter.empty, Any, object) or isinstance(wanted, str)
        if takes_none or NoneType in get_args(wanted) or is_designers(self.function):
            return types.unliteral(shape)
        return present(shape)

    def default_for(self, parameter: Parameter) -> Constant:
        constant: Constant = self.program.constant(parameter.default)
        return constant

    def returns(self, arguments: tuple[types.Type, ...]) -> types.Type:
        if arguments not in self.results:
            self.results[arguments] = errors.TypingError(f"{self.name} calls itself: use a loop instead")
            try:
                compiled = self.program.compile(self.function, arguments)
            except Exception as error:
                self.results[arguments] = error
            else:
                self.results[arguments] = compiled.signature.return_type
                define_code((self, arguments), partial(self._emit_call, compiled))
        if isinstance(self.results[arguments], Exception):
            raise self.results[arguments]
        return self.results[arguments]

    def _emit_call(self, compiled: Any, context: Any, builder: Any, sig: Signature, args: Any) -> Any:
        """Numba's own way to call, but that the slot for an exception first hands in the storage for lists."""
        convention, callee = context.call_conv, compiled.fndesc
        context.add_linking_libs([compiled.library])
        result = cgutils.alloca_once(builder, convention.get_return_type(sig.return_type).pointee, zfill=True)
        slot = cgutils.alloca_once(builder, excinfo_ptr_t)
        if uses_storage(callee):
            builder.store(builder.bitcast(storage_of(context, builder), excinfo_ptr_t), slot)
        packed = context.get_arg_packer(sig.args).as_arguments(builder, args)
        code = builder.call(context.declare_function(builder.module, callee), [result, slot, *packed])
        status = convention._get_return_status(builder, code, builder.load(slot))
        if context.is_designers and not is_designers(self.function):
            context.give_up_if(builder, status.is_error, "compiled code cannot go on with the values here")
        else:
            with builder.if_then(status.is_error, likely=False):
                convention.return_status_propagate(builder, status)
        value = context.get_returned_value(builder, sig.return_type, builder.load(result))
        return imputils.fix_returning_optional(context, builder, sig, status, value)


class Constructor(Callee):
    """Builds a named tuple with its annotated types, whichever of its members are None this time.

    A member with no `declared` type, such as text, takes that of its value. So does a list.
    """

    def __init__(self, cls: Any, declared: Sequence[types.Type | None]) -> None:
        super().__init__(cls)
        self.cls, self.declared = cls, declared

    def member_for(self, name: str, given: types.Type, declared: types.Type | None) -> types.Type:
        if declared is None or (isinstance(present(declared), Row) and is_sequence(given)):
            return given
        require_fit(given, declared, f"{self.name}.{name}")
        return declared

    def returns(self, arguments: tuple[types.Type, ...]) -> types.Type:
        members = map(self.member_for, self.cls._fields, arguments, self.declared)
        return types.BaseTuple.from_types(list(members), self.cls)

    def get_impl_key(self, sig: Signature) -> object:
        return Constructor


@lower_builtin(Constructor, types.VarArg(types.Any))
def construct(context: Any, builder: Any, sig: Signature, args: Any) -> Any:
    members = zip(args, sig.args, sig.return_type, strict=True)
    return context.make_tuple(
        builder, sig.return_type, [context.cast(builder, *member) for member in members]
    )


class Replacer(Callee):
    """A named tuple's `_replace`."""

    def __init__(self, shape: types.BaseNamedTuple) -> None:
        self.shape = shape
        super().__init__(shape.instance_class._replace)

    @cached_property
    def parameters(self) -> inspect.Signature:
        members = (Parameter(name, Parameter.KEYWORD_ONLY, default=NOTHING) for name in self.shape.fields)
        return inspect.Signature([Parameter("_whole", Parameter.POSITIONAL_ONLY), *members])

    def default_for(self, parameter: Parameter) -> Constant:
        return Constant(NOTHING, NEVER)

    def returns(self, arguments: tuple[types.Type, ...]) -> types.Type:
        for name, given, member in zip(self.shape.fields, arguments[1:], self.shape, strict=True):
            if given != NEVER:
                require_fit(given, member, f"{self.shape.instance_class.__name__}.{name}")
        return self.shape

    def get_impl_key(self, sig: Signature) -> object:
        return Replacer


@lower_builtin(Replacer, types.VarArg(types.Any))
def replace_members(context: Any, builder: Any, sig: Signature, args: Any) -> Any:
    whole = args[0]
    for number, change in enumerate(zip(args[1:], sig.args[1:], sig.return_type, strict=True)):
        if change[1] != NEVER:
            whole = builder.insert_value(whole, context.cast(builder, *change), number)
    return whole


class Inline(Callee):
    """A function whose compiled form is a few machine instructions, which `emit` writes.

    `result` is a type, or gives one from the arguments' types.
    """

    def __init__(self, function: Callable[..., Any], result: Any, emit: Callable[..., Any]) -> None:
        super().__init__(function)
        self.result = result
        define_code(self, emit)

    def returns(self, arguments: tuple[types.Type, ...]) -> types.Type:
        return self.result if isinstance(self.result, types.Type) else self.result(*arguments)

    def get_impl_key(self, sig: Signature) -> object:
        return self


_signature_of = lru_cache(maxsize=256)(inspect.signature)


class Code(NamedTuple):
    """How an operation is done for some types of argument."""

    result: types.Type
    takes: Sequence[types.Type]
    """What the arguments are first cast to."""
    emit: Callable[..., Any]
    """From the context, the builder and the arguments."""


Way = Code | Callable[..., Any]
"""Machine code, or a Python function that is compiled in the operation's place."""


class Operation(Callee):
    """An operator or a built-in. From the types of the arguments, `way_for` gives a Way, or refuses."""

    def __init__(self, function: Callable[..., Any], way_for: Callable[..., Way], program: Any) -> None:
        super().__init__(function)
        self.way_for, self.program = way_for, program
        self._keys: dict[object, object] = {}

    def signature_for(self, args: tuple[types.Type, ...], kws: dict[str, types.Type]) -> Signature:
        try:
            _signature_of(self.way_for).bind(*args, **kws)
        except TypeError:
            raise cannot(f"call {self.name} with these arguments") from None
        way = self.way_for(*args, **kws)
        if isinstance(way, Code):
            names = [*(f"_{number}" for number in range(len(args))), *kws]
            parameters = inspect.Signature(
                [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in names]
            )
            sig = signature(way.result, *way.takes).replace(pysig=parameters)
            key: object = (self, sig.args)
            if sig.args not in self._keys:
                define_code(key, lambda context, builder, sig, values: way.emit(context, builder, *values))
        else:
            callee = self.program.callee(way)
            sig = callee.signature_for(args, kws)
            key = callee.get_impl_key(sig)
        self._keys[sig.args] = key
        return sig

    def get_impl_key(self, sig: Signature) -> object:
        return self._keys[sig.args]


class Method(types.Callable):
    """A function together with its first argument: a method's object, or the variables of a closure."""

    def __init__(self, callee: Callee, owner: types.Type) -> None:
        self.callee, self.owner = callee, owner
        self.parts = [owner]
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


register_model(Method)(lambda manager, method: manager.lookup(method.owner))
for _callee in (Rule, Constructor, Replacer, Inline, Operation):
    register_model(_callee)(models.OpaqueModel)
