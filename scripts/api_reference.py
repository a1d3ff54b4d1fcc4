"""Writes docs/api.md from the docstrings of the public names: python scripts/api_reference.py

Signatures and docstrings are read from the source, because what Python makes of them at run time
differs between its versions.
"""

import ast
import functools
import importlib
import inspect
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from dicesim.studies.results.result import Tables
from dicesim.verbs import VERBS
from dicesim.verbs.declaring import Verb, options_of

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
MODULES = (
    "dicesim",
    "dicesim.testing",
    "dicesim.kit",
    "dicesim.kit.bits",
    "dicesim.kit.custom",
    "dicesim.kit.drawing",
)
INTRODUCTION = """\
# API reference

Every public name, with its docstring. [Python](python.md) and [the kit](kit.md) show how they fit
together, and the [glossary](glossary.md) defines the terms. `scripts/api_reference.py` writes this
page: to change it, change the docstring and run that script."""
WIDTH = 100


class Definition(NamedTuple):
    node: ast.FunctionDef | ast.ClassDef
    lines: list[str]  # of its whole file


@functools.cache
def public_names() -> dict[ModuleType, dict[str, Any]]:
    modules = map(importlib.import_module, MODULES)
    return {m: {n: getattr(m, n) for n in sorted(m.__all__, key=str.swapcase)} for m in modules}


@functools.cache
def definitions() -> dict[int, Definition]:
    """Of dicesim's functions and classes, by `id`, since some are public under another name."""
    public_names()  # It imports their modules.
    found = {}
    for name, module in list(sys.modules.items()):
        if name.startswith("dicesim.") and module.__file__:
            source = Path(module.__file__).read_text("utf-8")
            for node in ast.parse(source).body:
                if isinstance(node, ast.FunctionDef | ast.ClassDef):
                    found[id(getattr(module, node.name))] = Definition(node, source.split("\n"))
    return found


def constants(module: ModuleType) -> list[str]:
    """The constants and type aliases, which cannot have docstrings."""
    return [n for n, value in public_names()[module].items() if id(value) not in definitions()]


@functools.cache
def shared_options() -> dict[str, str]:
    """The help of each keyword that means the same in three functions or more."""
    options = (option for verb in VERBS.values() for option in options_of(verb.model))
    uses = Counter((option.name, option.help) for option in options)
    return dict(sorted(option for option, count in uses.items() if count >= 3))


def code(text: str, language: str = "py") -> str:
    return f"```{language}\n{text}\n```"


def markdown(docstring: str | None) -> Iterator[str]:
    """Examples become code, and a section such as `Args:` becomes a list."""
    for paragraph in docstring.split("\n\n") if docstring else ():
        heading, _, body = paragraph.partition("\n")
        if heading.startswith(">>>"):
            yield code(paragraph, "pycon")
        elif re.fullmatch(r"[A-Z]\w+:", heading):
            yield heading
            yield re.sub(r"^(\w+):", r"- `\1`:", textwrap.dedent(body), flags=re.MULTILINE)
        else:
            yield paragraph


def signature(name: str, node: ast.FunctionDef, verb: Verb | None = None) -> str:
    if verb:  # Its parameters are made from its options.
        given = inspect.signature(verb.function).parameters.values()
        bare = [parameter.replace(annotation=parameter.empty) for parameter in given]
        parameters = str(inspect.Signature(bare))[1:-1]
    else:
        parameters = re.sub(r"^self(, )?", "", ast.unparse(node.args))
    result = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    # A line breaks only between parameters.
    first, *rest = re.split(r"(?<=,) (?=\*|\w+[:=,)])", f"{name}({parameters}){result}")
    lines = [first]
    for part in rest:
        if len(f"{lines[-1]} {part}") <= WIDTH:
            lines[-1] += f" {part}"
        else:
            lines.append(f"    {part}")
    return "\n".join(lines)


def verb_entry(verb: Verb, node: ast.FunctionDef) -> Iterator[str]:
    text, prompt, example = (ast.get_docstring(node) or "").partition(">>>")
    options = options_of(verb.model)
    own = [option for option in options if shared_options().get(option.name) != option.help]
    items = [f"- `{option.name}`: {option.help}" for option in own]
    if len(own) < len(options):
        items.append(f"- {'The rest' if own else 'All'} are [shared options](#shared-options).")
    yield code(signature(verb.name, node, verb))
    yield from markdown(text.strip())
    yield "\n".join(items)
    yield from markdown(prompt + example)


def function_entry(name: str, node: ast.FunctionDef) -> Iterator[str]:
    """A function that is public under another name has that name in its examples too."""
    yield code(signature(name, node))
    yield from markdown(re.sub(rf"\b{node.name}\(", f"{name}(", ast.get_docstring(node) or ""))


def members(owner: type) -> dict[str, ast.FunctionDef]:
    """Its public methods and properties, with those that it inherits from dicesim's classes."""
    found: dict[str, ast.FunctionDef] = {}
    for base in reversed(owner.__mro__):
        for node in definitions()[id(base)].node.body if id(base) in definitions() else ():
            if not isinstance(node, ast.FunctionDef):
                continue
            if node.name not in found or ast.get_docstring(node):
                found[node.name] = node
    return {name: node for name, node in sorted(found.items()) if not name.startswith("_")}


def class_entry(name: str, owner: type, definition: Definition) -> Iterator[str]:
    fields = [
        line
        for node in definition.node.body
        if isinstance(node, ast.AnnAssign) and not ast.unparse(node.target).startswith("_")
        for line in field_lines(node, definition.lines)
    ]
    yield code("\n".join([f"class {name}:", *fields]) if fields else f"class {name}")
    yield from markdown(ast.get_docstring(definition.node))
    items = member_items(owner)
    if issubclass(owner, Tables):
        items = [item for item in items if item not in member_items(Tables)]
        items.append("- It also has the [members of every result](#members-of-every-result).")
    if items:
        yield "\n".join(items)


def member_items(owner: type) -> list[str]:
    items = []
    for member, node in members(owner).items():
        is_property = any("property" in ast.unparse(each) for each in node.decorator_list)
        title = member if is_property else signature(member, node)
        summary = (ast.get_docstring(node) or "").partition(">>>")[0]
        items.append(" ".join(f"- `{title}`: {summary}".split()).removesuffix(":"))
    return items


def field_lines(node: ast.AnnAssign, lines: list[str]) -> list[str]:
    """With the comments above it and beside it."""
    start = node.lineno - 1
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    return lines[start : node.end_lineno]


def shared_parts() -> Iterator[str]:
    yield "### Shared options"
    yield (
        "A function takes those that are in its signature. "
        "[Commands](commands.md#options) says more about each."
    )
    yield "\n".join(f"- `{name}`: {text}" for name, text in shared_options().items())
    yield "### Members of every result"
    yield "\n".join(member_items(Tables))


def title_of(module: ModuleType, name: str) -> str:
    return f"{module.__name__.removeprefix('dicesim.')}.{name}"


def section(module: ModuleType) -> Iterator[str]:
    yield f"## {module.__name__}"
    yield from markdown(inspect.getdoc(module))
    if listed := ", ".join(f"`{name}`" for name in constants(module)):
        yield f"[Constants and type aliases](kit.md#constants): {listed}."
    if module.__name__ == "dicesim":
        yield from shared_parts()
    for name, value in public_names()[module].items():
        if not (definition := definitions().get(id(value))):
            continue
        yield f"### `{title_of(module, name)}`"
        if isinstance(definition.node, ast.ClassDef):
            yield from class_entry(name, value, definition)
        elif name in VERBS and value is VERBS[name].function:
            yield from verb_entry(VERBS[name], definition.node)
        else:
            yield from function_entry(name, definition.node)


def page() -> str:
    contents = "\n".join(f"- [`{name}`](#{name.replace('.', '')})" for name in MODULES)
    sections = (part for module in public_names() for part in section(module))
    return "\n\n".join([INTRODUCTION, contents, *sections]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
