"""Makes the program: a command for each verb, with a flag for each of its options."""

import inspect
from dataclasses import MISSING
from typing import Annotated, Any

import typer

import dicesim
from dicesim.cli import commands, output
from dicesim.verbs import VERBS
from dicesim.verbs.declaring import Form, Option, Verb, options_of

_SUMMARY = "List the games, with their entrants and bots."
_GAMES = Verb("games", _SUMMARY, None, "dicesim.studies.catalogue:Catalogue", lambda: None)


def program(asked: str = "") -> typer.Typer:
    """If a command is `asked` for by name, the others are left out, to save time."""
    app = typer.Typer(
        help="Play dice games millions of times, to see who wins and how fair they are.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    is_a_command = asked in VERBS and commands.OWN.get(asked, True)
    for verb in [VERBS[asked]] if is_a_command else [_GAMES, *VERBS.values()]:
        if own := commands.OWN.get(verb.name, (commands.asked, output.Answering)):
            more = "" if own[0] is commands.asked else inspect.getdoc(own[0]) or ""
            app.command(verb.name, help=f"{verb.summary}\n\n{more}")(_function_for(verb, *own))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"dicesim {dicesim.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def _function_for(verb: Verb, command: commands.Command, printing: Any) -> Any:
    """Each option is passed on as text, and checked where Python's are."""
    own, for_output = (
        {o.name: o for o in options_of(model) if not o.is_python_only} if model else {}
        for model in (verb.model, printing)
    )

    def function(**typed: Any) -> None:
        given = {name: value for name, value in typed.items() if value not in (None, [])}
        # A verb that has an `out` of its own keeps it, unless it names a workbook.
        kept = {"out"} & own.keys() if not output.names_a_workbook(given) else set()
        outputs = {name: given.pop(name) for name in given.keys() & for_output.keys() - kept}
        options = verb.model and verb.model(**given)
        raise typer.Exit(command(verb, options, printing and printing(**outputs)) or 0)

    parameters = [_parameter(option) for option in (own | for_output | own).values()]
    vars(function)["__signature__"] = inspect.Signature(parameters)
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return function


def _parameter(option: Option) -> inspect.Parameter:
    kind: Any = {Form.SWITCH: bool, Form.REPEATED: list[str]}.get(option.form, str)
    default: Any = {Form.SWITCH: False}.get(option.form)
    text = option.help
    if option.default is MISSING:
        default = inspect.Parameter.empty
    elif type(option.default) in (int, float, str):
        text += f" Default: {option.default}."
    look: dict[str, Any] = {"metavar": option.metavar or None, "help": text, "show_default": False}
    flag = f"--{option.name.replace('_', '-')}"
    about = typer.Argument(**look) if option.is_positional else typer.Option(flag, **look)
    hint = Annotated[kind if default is not None else kind | None, about]  # type: ignore[valid-type]
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint
    )
