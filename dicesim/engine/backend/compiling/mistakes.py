"""Says why a designer's function may not or would not compile, in the terms of the game."""

import builtins
import inspect
import re
import types
from typing import Any

import numpy as np
from numba.core import ir

from dicesim.engine.backend.compiling.reach import reached_from, used_by
from dicesim.engine.backend.native.choices import WORD_AND_NUMBER
from dicesim.engine.backend.native.pointers import type_of
from dicesim.engine.backend.native.refusals import refusal_in
from dicesim.engine.backend.native.type_checks import NOT_COMPARED, NOT_SLICED
from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel.records import dtype_of, is_record
from dicesim.engine.kernel.streams import Stream
from dicesim.errors import unknown

_MOST_TOLD = 40
_ROOM = (
    "a kernel cannot make {}. Keep it in the state or a scratch record, as in "
    '"dice: Pile[int] = pile(5)", or use a tuple for constants.'
)
NO_LIST, NO_DICT, NO_SET = map(_ROOM.format, ("a list", "a dict", "a set"))
NO_GENERATOR = (
    "a generator compiles only straight inside sum, any, all, min, max, next or extend. "
    "Write a for loop."
)
NO_INDEX = "an index must be a whole number. Divide with // rather than /, or use int()."
NOT_ONE_NUMBER = (
    "this is a whole row or record, where one number is needed. Add its [index] or its field."
)
UNCALLED = "a function is named here, but not called. Add its (arguments)."
NO_NAMES = "a name is only for tell and print. To single a row out, give its table a column."
# By the operation in numba's form of the code, or by the name of the function that it makes.
_MADE = {
    **dict.fromkeys(("build_list", "<listcomp>"), NO_LIST),
    **dict.fromkeys(("build_map", "<dictcomp>"), NO_DICT),
    **dict.fromkeys(("build_set", "<setcomp>"), NO_SET),
    "<genexpr>": NO_GENERATOR,
}
NO_TEXT = "text can be made only inside tell() and print(). A kernel compares and stores words."
_OTHER_CHANCE = (
    "a game must take all its chance from `chance`, and a bot from `luck`, or no game could be "
    "replayed. Use roll, below, happens, pick or shuffle."
)
_CALLS = {
    list: NO_LIST,
    dict: NO_DICT,
    set: NO_SET,
    sorted: "the list that sorted makes cannot be kept. Loop over it, or use sort(pile).",
    reversed: "what reversed makes cannot be kept. Loop over it.",
    str: NO_TEXT,
}
_MAKES_ARRAY = re.compile("(zeros|ones|empty|full)(_like)?|(as)?array|arange|(arg)?sort|copy|where")

# What numba says of types that do not fit, and what it means.
_CAUSES = {
    r"NRT (required|is disabled)|Only accept returning of array": _ROOM.format(
        "a list or an array"
    ),
    r"format spec in f-strings|FORMAT_WITH_SPEC": "an f-string here cannot have a :format.",
    r"Cannot capture": "this inner function cannot be passed on. Move it to the top of the file.",
    r"yield|generator": "a generator does not compile. Write a for loop.",
    r"Cannot unify .* for '(?P<name>\w+)": (
        "{name} holds one kind of thing on one path, and another kind on another. Use two names."
    ),
    r"Can't unify return type": "this returns one kind of thing here, and another elsewhere.",
    r"(getitem|setitem)\(.*, (float\d+)[,)]": NO_INDEX,
    r"(getitem|setitem)\(.*slice": NOT_SLICED,
    r"(getitem|setitem)\((int|float|bool|Literal)": "this is a number, so it takes no [index].",
    r"(getitem|setitem)\(RecordType": "this is a record: its fields are read as record.field.",
    r"getitem\(Tuple": "the items of a tuple that is indexed must be of one kind: write 1 as 1.0.",
    r"setitem\((Uni)?Tuple|setitem\(readonly": (
        "a constant cannot be changed. What changes in a game belongs in its state."
    ),
    r"Unknown attribute '(?P<name>\w+)' of type (RowType|ListingType)": (
        'a row has no "{name}". Use len, sum, max, min, count(row, value) or sort(row).'
    ),
    r"Unknown attribute '(?P<name>\w+)' of type (int|float|bool)": 'a number has no "{name}".',
    r">>> (eq|ne)\(.*(Row|Record|Listing)Type": NOT_COMPARED,
    r">>> i?(add|sub|mul|[lg][te]|floordiv|truediv|mod)\(.*(Row|Record|Listing)": NOT_ONE_NUMBER,
    r">>> (bool|not_)\(Function": UNCALLED,
    r">>> (bool|not_)\(RecordType": "a record is neither true nor false. Test one of its fields.",
    r">>> (bool|not_)\(Choice": "a word is neither true nor false. Compare it with ==.",
    r"getitem\(ListingType.*(ChoiceType|unicode|Literal\[str)": (
        "a table's rows are numbered, not named. To single one out, give the table a column."
    ),
    r"ChoiceType": WORD_AND_NUMBER,
    r"unicode_type|Literal\[str\]": NO_TEXT,
    r"\bnone\b.*\)|Optional": "a function that is used here does not return a value on every path.",
    r"not defined|undefined variable": "a variable is used before it has been given a value.",
}


class Mistake(BaseException):
    """Not an Exception, which numba would catch, try again, and bury in the callers' errors."""

    def __init__(self, place: SourceLine, cause: str) -> None:
        super().__init__(place.saying(cause))


class Mistakes(Mistake):
    def __init__(self, found: list[tuple[SourceLine, str]]) -> None:
        each = [place.saying(cause) for place, cause in found[:_MOST_TOLD]]
        if len(found) > 1:
            each.append(f"{len(found)} things to mend.")
        BaseException.__init__(self, "\n".join(each))


def calls_itself(function: types.FunctionType) -> str:
    return f"{function.__name__} calls itself, which does not compile. Write it as a loop."


def no_constant(name: str, value: Any) -> str:
    return (
        f"{name} is a {type(value).__name__}, which a kernel cannot use so. Its constants are "
        "numbers, words, tuples, lists, NumPy arrays, and dicts whose values are all of one kind, "
        "as in TABLE[key]. Values that a designer tunes belong in the rules."
    )


def forbidden(value: Any, callee: Any) -> str | None:
    """Why a kernel may not work out this value, if it may not. `callee` is what it calls."""
    operation = value.op if isinstance(value, ir.Expr) else None
    if isinstance(value, ir.Global | ir.FreeVar) and isinstance(value.value, np.void):
        return "a record cannot be a constant. Make it a rule, a bot's table, or a NumPy array."
    made = value.code.co_name if operation == "make_function" else operation
    return _MADE.get(str(made)) or forbidden_call(callee)


def forbidden_call(callee: Any) -> str | None:
    """Why a kernel may not call this, if it may not."""
    home = getattr(callee, "__module__", None) or type(getattr(callee, "__self__", None)).__module__
    if re.match(r"_?random|numpy\.random|secrets|time$", str(home)):
        return _OTHER_CHANCE
    name = str(getattr(callee, "__name__", ""))
    if _MAKES_ARRAY.fullmatch(name) and getattr(np, name, None) is callee:
        return _ROOM.format("an array")
    if is_record(callee) or (name in ("new", "array", "pile") and home == is_record.__module__):
        return _ROOM.format("a record or a row")
    return next((cause for known, cause in _CALLS.items() if known is callee), None)


def explained(error: Exception, function: types.FunctionType) -> Mistake:
    message = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    place = _place(error, message, function)
    used = (value for inner in reached_from(function) for value in used_by(inner))
    # A method may only share its name with the one that it calls.
    if not refusal_in(message) and any(value is function for value in used):
        return Mistake(SourceLine.of_function(function), calls_itself(function))
    found = refusal_in(message) or _of_a_name(message, function) or _by_pattern(message)
    return Mistake(place, found or _in_numbas_words(message))


def _place(error: Exception, message: str, function: types.FunctionType) -> SourceLine:
    start = SourceLine.of_function(function)
    lines = {line for *_, line in function.__code__.co_lines()}
    loc = getattr(error, "loc", None)
    file = re.escape(start.file.replace("\\", "/").rpartition("/")[2])
    named = re.findall(rf'{file}(?:", line | \(|:)(\d+)', message)
    found = [loc.line] if loc and getattr(loc, "filename", None) == start.file else []
    own = (line for line in (*found, *map(int, named)) if line in lines)
    return SourceLine(start.file, next(own, start.line))


def _of_a_name(message: str, function: types.FunctionType) -> str | None:
    if found := re.search(r"NameError: name '(\w+)' is not defined", message):
        code = function.__code__
        known = [*code.co_varnames, *getattr(function, "known_names", ())]
        return unknown("name", found[1], known).partition(" Choose from")[0]
    if found := re.search(r"Untyped global name '(\w+)'", message):
        value = function.__globals__.get(found[1], getattr(builtins, found[1], None))
        if callable(value):
            return f"{found[1]} cannot be called in a kernel, which has `math` and the kit."
        return no_constant(found[1], value)
    if found := re.search(r"implementation of function Function\(<function (\w+)", message):
        callee = next((f for f in reached_from(function) if f.__name__ == found[1]), None)
        if callee is not None:
            takes = ", ".join(inspect.signature(callee).parameters)
            given = re.search(rf">>> {found[1]}\((.*)\)", message)
            return (
                f"{found[1].lstrip('_')} takes ({takes}), but is given {_arguments(given, callee)}"
            )
        if hasattr(np, found[1]):
            return _ROOM.format(f"a list or an array, which np.{found[1]} needs")
    return None


def _arguments(given: re.Match[str] | None, callee: types.FunctionType) -> str:
    if given is None or callee.__code__.co_kwonlyargcount:
        return "something else."
    flat = re.sub(r"Literal\[(\w+)\]\([^()]*\)", r"\1", given[1])
    kinds = [_in_words(part) for part in re.sub(r"\([^()]*\)", "", flat).split(", ") if part]
    advice = " Divide with // for a whole number." if "a fraction" in kinds else ""
    if re.search(r"\bTuple\(", flat):
        advice = " The items of a tuple must be of one kind: write 1 as 1.0."
    return f"({', '.join(kinds)}).{advice}"


def _in_words(kind: str) -> str:
    words = {
        "range_state": "a range",
        "Function": "a function",
        "RecordType": "a record",
        "RowType": "a row",
        "ListingType": "a pile",
        "float": "a fraction",
        "int": "a whole number",
        "bool": "True or False",
        "Tuple": "a tuple",
        "none": "nothing",
        "unicode": "text",
        "ChoiceType": "a word",
    }
    if type_of(dtype_of(Stream)).tag in kind:
        return "chance"
    return next((said for mark, said in words.items() if mark in kind), kind)


def _by_pattern(message: str) -> str | None:
    # The first lines say what failed. The rest quotes the source, and what was tried.
    head = re.split(r"There are \d+ candidate|\nFile \"", message)[0]
    for pattern, cause in _CAUSES.items():
        if found := re.search(pattern, head):
            return cause.replace("{name}", found.groupdict().get("name") or "")
    return None


def _in_numbas_words(message: str) -> str:
    lines = [line.strip() for line in message.splitlines()]
    telling = next((line for line in lines if line and not line.startswith("Failed in")), "")
    telling = telling.rstrip(":.")[:200]
    return f"this does not compile: {telling}. With --debug, Python may say more."
