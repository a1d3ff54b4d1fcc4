import pytest

from dicesim import InputError
from dicesim.files.toml import parse_value, read_toml

TEXT = 'title = "Café"\n[rules]\nmax_units = 4\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_from_any_editor_is_read(write, encoding, newline):
    file = write("rules.toml", TEXT.replace("\n", newline).encode(encoding))
    assert read_toml(file) == {"title": "Café", "rules": {"max_units": 4}}


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("mode = classic", 'Put text in "quotes"'),
        ("mode = \u201cclassic\u201d", "plain quotes"),
        ("power_scale = 0,5", "Write numbers as 0.5"),
        ("whole_units = TRUE", "lower case"),
        (r'world = "C:\maps\own.csv"', "Windows path"),
    ],
)
def test_a_usual_slip_gets_its_line_and_a_hint(write, line, hint):
    with pytest.raises(InputError, match=f"line 2.*{hint}"):
        read_toml(write("rules.toml", f"dice = 3\n{line}\n"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("3", 3), ("-.5", -0.5), ("1e7", 1e7), ("True", True), ("[[1, 2]]", [[1, 2]])],
        *[(text, text) for text in ("classic", "maps/own.csv", "2024-01-01", "1#2", "007")],
    ],
)
def test_a_typed_value_is_a_number_only_if_all_of_it_is(text, value):
    assert (parse_value(text), type(parse_value(text))) == (value, type(value))
