"""Functions and commands are made from the option models."""

import inspect

import pytest

import dicesim
from dicesim.verbs import VERBS
from tests.processes import python


@pytest.mark.parametrize("name", sorted(VERBS.keys() - {"explore"}))
def test_each_keyword_has_its_help_and_its_flag(cli, name):
    function, usage = getattr(dicesim, name), cli(f"{name} --help").out
    for keyword, parameter in inspect.signature(function).parameters.items():
        assert f"\n    {keyword}: " in function.__doc__
        assert parameter.annotation is not parameter.empty
        if parameter.kind is parameter.KEYWORD_ONLY and keyword != "progress":
            assert f" --{keyword.replace('_', '-')} " in usage


def test_a_keyword_that_a_function_does_not_take_is_a_type_error():
    with pytest.raises(TypeError, match=r"simulate\(\) .*'exact'"):
        dicesim.simulate("dice-wars", exact=True)


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(dicesim.ResultWarning) as caught:
        dicesim.simulate("dice-wars", bots="random", games=1)
    assert caught[0].filename == __file__


@pytest.mark.slow
def test_a_type_checker_sees_the_keywords_and_the_result(pytestconfig, tmp_path):
    program = tmp_path / "program.py"
    program.write_text(
        "import dicesim\n"
        'digest: str | None = dicesim.simulate("dice-wars", games=1e6, seed=3).digest\n'
        'dicesim.impact("dice-wars", gmaes=5)\n'
    )
    words = ["-m", "mypy", "--config-file", "pyproject.toml", program]
    faults = python(*words, status=1, cwd=pytestconfig.rootpath).stdout
    assert ('Unexpected keyword argument "gmaes"' in faults, "Found 1 error" in faults) == (
        True,
        True,
    )
