"""How a verb and its options are declared. Functions, commands and experiments are made of them."""

import dataclasses
import functools
import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import MISSING, dataclass
from enum import Enum
from typing import Any, ParamSpec, TypeVar, dataclass_transform

from dicesim.files.guard import guarding

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")


class Form(Enum):
    """How an option is written on the command line and in an experiment."""

    TEXT = "text"
    VALUE = "a value or a list"
    SWITCH = "true or false"
    REPEATED = "text, a list or a table"
    FILE = "the name of a file"  # From an experiment, it starts in that file's folder.
    NAMES = "a name or a list"  # So do any files among them.


@dataclass(frozen=True)
class Option:
    name: str
    default: Any  # MISSING if it is required
    help: str
    metavar: str
    form: Form
    is_positional: bool
    is_python_only: bool

    @property
    def is_many(self) -> bool:
        """Whether it takes every positional argument."""
        return self.is_positional and self.form is Form.REPEATED


def option(
    help: str,
    metavar: str = "",
    form: Form = Form.VALUE,
    *,
    default: Any = MISSING,
    kw_only: bool = True,
    is_python_only: bool = False,
) -> Any:
    """A field of an option model."""
    about = (help, metavar, form, not kw_only, is_python_only)
    return dataclasses.field(default=default, kw_only=kw_only, metadata={"about": about})


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(option,))
def option_model(model: type[T]) -> type[T]:
    """It holds the options as they were given. They are checked where a study is laid out."""
    return dataclass(frozen=True, kw_only=True, eq=False, repr=False)(model)


def options_of(model: Any) -> list[Option]:
    """The positional ones, then the model's own, then those of its bases in their order."""
    fields = {field.name: field for field in dataclasses.fields(model) if field.metadata}
    names = dict.fromkeys(name for base in model.__mro__ for name in inspect.get_annotations(base))
    listed = [*(name for name in fields if not fields[name].kw_only), *names]
    return [
        Option(name, fields[name].default, *fields[name].metadata["about"])
        for name in dict.fromkeys(listed)
        if name in fields
    ]


@dataclass(frozen=True)
class Verb:
    name: str
    summary: str
    model: Any
    home: Any
    function: Callable[..., Any]

    @property
    def work(self) -> Any:
        """The `Question`, or the function, that takes its options."""
        return pkgutil.resolve_name(self.home) if isinstance(self.home, str) else self.home

    @property
    def is_a_question(self) -> bool:
        return isinstance(self.work, type)

    def perform(self, options: Any) -> Any:
        with guarding():
            return self.work(options).ask() if self.is_a_question else self.work(options)


VERBS: dict[str, Verb] = {}


def verb(model: Callable[P, T], home: Any) -> Callable[[Callable[[T], R]], Callable[P, R]]:
    """Make a public function from a declaration, which has only its name, help and result.

    `home` does the work. As "module:name", it is imported only when the verb is used.
    """

    def declare(declared: Callable[[T], R]) -> Callable[P, R]:
        doc, options = inspect.getdoc(declared) or "", options_of(model)
        signature = _signature(model, options, inspect.signature(declared).return_annotation)

        @functools.wraps(declared)
        def function(*arguments: Any, **keywords: Any) -> Any:
            try:
                given = signature.bind(*arguments, **keywords).arguments
            except TypeError as error:
                raise TypeError(f"{own.name}() {error}") from None
            nothing = {each.name: () for each in options if each.is_many}
            return own.perform(own.model(**nothing | given))

        vars(function)["__signature__"] = signature
        function.__doc__ = _with_arguments(doc, options)
        own = Verb(declared.__name__, doc.split("\n")[0], model, home, function)
        VERBS[own.name] = own
        return function

    return declare


def _signature(model: Any, options: list[Option], result: Any) -> inspect.Signature:
    parameters = inspect.signature(model).parameters

    def parameter(each: Option) -> inspect.Parameter:
        own = parameters[each.name]
        return own.replace(kind=own.VAR_POSITIONAL) if each.is_many else own

    return inspect.Signature(list(map(parameter, options)), return_annotation=result)


def _with_arguments(doc: str, options: list[Option]) -> str:
    if not options:
        return doc
    text, prompt, example = doc.partition(">>>")
    lines = "".join(f"    {each.name}: {each.help}\n" for each in options)
    return f"{text.rstrip()}\n\nArgs:\n{lines}\n{prompt}{example}"
