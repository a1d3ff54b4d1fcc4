"""A designer's sheet gives the right cards, or a message that names the place."""

import tomllib

import pytest

import dicesim
from tests.files.workbooks import ods, xlsx

GAME = """\
from dicesim import kit

class Card(kit.Rules):
{fields}

class Rules(kit.Rules):
    cards: dict[str, Card] = kit.table({table})

def fight(attacker: Card, defender: Card, rules: Rules, chance):
    return kit.ATTACKER
"""
FIELDS = "cost: int = 1; points: int = 0"
HEADER, IMP, OGRE = ["Name", "Cost", "Points"], ["Imp", 2, 3], ["Ogre", 5, 8]
CSV = "Name,Cost,Points\nImp,2,3\nOgre,5,8\n"
BOTH = {"Imp": [2, 3], "Ogre": [5, 8]}


@pytest.fixture
def cards(write):
    """The values of each card, by name."""

    def cards(content, fields=FIELDS, more="", file=None, **options):
        file = file or ("cards.csv" if isinstance(content, str) else "cards.xlsx")
        write(file, content)
        write("game.py", GAME.format(fields=f"    {fields}", table=f"{file!r}{more}"))
        rows = tomllib.loads(dicesim.rules("game.py", **options))["cards"]
        return {name: list(row.values()) for name, row in rows.items() if row != "none"}

    return cards


@pytest.mark.parametrize(
    "aside", ["#Old,9,9", "# to do: more cards", "Total,7,11", "Sum:,7,11", "Name,Cost,Points"]
)
def test_a_remark_a_total_or_a_repeated_header_is_no_card(cards, aside):
    assert cards(f"{CSV}{aside}\n") == BOTH


@pytest.mark.parametrize("name", ["#1 Fan", "Total War", "Summoner"])
def test_a_card_with_such_a_name_is_one(cards, name):
    assert cards(f"{CSV}{name},4,4\n") == BOTH | {name: [4, 4]}


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Prices are from the playtest,,", "like a note or a heading"),
        ("EXPANSION", "like a note or a heading"),
        (",-,-", "no name, and nothing but"),
        ("-,-,-", "no name, and nothing but"),
        ("Total,99,11", "looks like a total"),
        ("Average,3.5,5.5", "looks like a total"),
        (",7,11", "looks like a total"),
        ("Elf,#REF!,1", "cost shows the error #REF!"),
        ("Elf,25%,1", "is a percentage"),
    ],
)
def test_a_row_that_may_be_no_card_is_named(cards, row, words):
    with pytest.raises(dicesim.InputError, match=f"cards.csv, row 4: .*{words}"):
        cards(f"{CSV}{row}\nTroll,1,1\n")


@pytest.mark.parametrize(
    ("value", "words"), [("=B2+1", "formula with no stored value"), ("#REF!", "error #REF!")]
)
def test_a_cell_with_no_value_is_named_and_takes_no_default(cards, value, words):
    with pytest.raises(dicesim.InputError, match=f"{words}.*B3"):
        cards(xlsx(cards=[HEADER, IMP, ["Ogre", value, 8]]))


def test_a_merged_cell_counts_for_each_of_its_rows(cards):
    found = cards(xlsx(cards=[HEADER, IMP, OGRE, ["Elf", 7, 1]], merged=["B2:B3"]))
    assert found == {"Imp": [2, 3], "Ogre": [2, 8], "Elf": [7, 1]}


def test_a_heading_that_is_merged_across_the_table_is_no_card(cards):
    with pytest.raises(dicesim.InputError, match='row 2: "Monsters" has no values'):
        cards(xlsx(cards=[HEADER, ["Monsters"], IMP], merged=["A2:C2"]))


def test_an_ods_workbook_is_read_with_its_merged_and_repeated_cells(cards):
    def five(attribute):
        return f'<table:table-cell table:{attribute} office:value-type="float" office:value="5"/>'

    merged, covered = five('number-rows-spanned="2"'), "<table:covered-table-cell/>"
    rows = [["Imp", merged, 3], ["Ogre", covered, 8], ["Elf", five('number-columns-repeated="2"')]]
    found = cards(ods(notes=[["Hello"]], cards=[HEADER, *rows]), file="cards.ods")
    assert found == {"Imp": [5, 3], "Ogre": [5, 8], "Elf": [5, 5]}


@pytest.mark.parametrize(
    ("names", "options"),
    [
        (["Old", "Cards"], {}),
        (["Old", "Card"], {}),
        (["Cards", "Monsters"], {"more": ", sheet='monsters'"}),
        (["Cards", "Monsters"], {"set": "cards=cards.xlsx#Monsters"}),
    ],
)
def test_a_table_reads_the_sheet_of_its_name_or_the_one_that_is_named(cards, names, options):
    sheets = dict(zip(names, ([HEADER, IMP], [HEADER, OGRE]), strict=True))
    assert cards(xlsx(**sheets), **options) == {"Ogre": [5, 8]}


def test_two_sheets_that_fit_are_listed_unless_one_is_hidden(cards):
    sheets = {"v1": [HEADER, IMP], "notes": [["Hello"]], "v2": [HEADER, OGRE]}
    with pytest.raises(dicesim.InputError, match='the sheets "v1", "v2" could each'):
        cards(xlsx(**sheets))
    with pytest.raises(dicesim.InputError, match='unknown sheet "v3"'):
        cards(xlsx(**sheets), more=", sheet='v3'")
    assert cards(xlsx(**sheets, hidden=["v1"])) == {"Ogre": [5, 8]}


def test_a_header_need_not_be_a_name_of_python(cards):
    fields = "def_: int; class_: int; avg_cost: float; hp: int = kit.rule(1, '', column='Life')"
    assert cards("Card Name,DEF,class,Avg. Cost,Life\nImp,1,2,3.5,4", fields) == {
        "Imp": [1, 2, 3.5, 4]
    }


@pytest.mark.parametrize(
    ("text", "more", "names"),
    [
        ("cost,points\n2,3\n5,8", "", ["1", "2"]),
        ("name,cost,points\nGuard,2,3\nguard,5,8", "", ["Guard (1)", "guard (2)"]),
        ("ID,name,cost,points\ng1,Guard,2,3\ng2,Guard,5,8", ", key='id'", ["g1", "g2"]),
    ],
)
def test_rows_with_no_name_or_the_same_one_are_all_read(cards, text, more, names):
    assert cards(text, more=more) == dict(zip(names, BOTH.values(), strict=True))


def test_cells_are_read_as_designers_write_them(cards):
    fields = "hits: int = 1; crit: float = 0.5; faces: list[int] = [1]"
    rows = [
        ["name", "hits", "crit", "faces"],
        ["Imp", "4+", "25%", "1,1,3"],
        ["Ogre", "-", 0.25, "0; 2"],
        ["Elf", 7.000000000000001, "\N{EN DASH}", 6],
    ]
    assert cards(xlsx(cards=rows, formats=[("C3", "0%")]), fields) == {
        "Imp": [4, 0.25, [1, 1, 3]],
        "Ogre": [1, 0.25, [0, 2]],
        "Elf": [7, 0.5, [6]],
    }


def test_all_of_a_files_faults_are_reported_at_once(cards):
    with pytest.raises(dicesim.InputError) as refusal:
        cards("name,cost,points\nImp,two,three\nOgre,5,8\nElf,1.5,1")
    assert all(text in str(refusal.value) for text in ('"two"', '"three"', 'row 4: cost "1.5"'))


def test_a_missing_header_lists_those_that_were_found(cards):
    with pytest.raises(dicesim.InputError, match=r'"cost" is missing.*"Name", "Price", "Points"'):
        cards(CSV.replace("Cost", "Price"))


def test_a_table_that_is_replaced_is_not_read(cards, write):
    assert cards("broken", set=f"cards={write('other.csv', CSV)}") == BOTH


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łódź", "Żółw", "Książę", "Smok wędrowny"]),
        ("cp1251", ["Крыса", "Дракон", "Рыцарь"]),
        ("cp1252", ["Café", "••••", "Drachenhöhle"]),
        ("cp1253", ["Δράκος", "Ιππότης", "Μάγος"]),
        ("cp1254", ["Büyücü", "Şövalye", "Yılan", "Dağ devi", "Kılıç ustası", "Hırsız"]),  # noqa: RUF001
        ("cp932", ["ドラゴン", "騎士", "魔法使い"]),
        ("cp949", ["드래곤", "기사", "마법사"]),
        ("gb18030", ["巨龙", "骑士", "魔法师"]),
    ],
)
def test_a_windows_code_page_is_read(cards, encoding, names):
    text = "name,cost,points\n" + "".join(f"{name},1,1\n" for name in names)
    assert list(cards(text.encode(encoding), file="cards.csv")) == names


def test_a_card_that_is_two_rows_high_is_one_card(cards):
    rows = [HEADER, IMP, ["", "", "", "a note"], OGRE]
    assert cards(xlsx(cards=rows, merged=["A2:A3", "B2:B3", "C2:C3"])) == BOTH


@pytest.mark.parametrize("footer", ["\nHand size,3,", "Cost of the deck,7,"])
def test_a_single_number_below_the_table_is_no_card(cards, footer):
    with pytest.raises(dicesim.InputError, match="has a single value"):
        cards(f"{CSV}{footer}")
    assert cards(f"{CSV}Elf,3,\n\nTroll,4,") == BOTH | {"Elf": [3, 0], "Troll": [4, 0]}


def test_a_column_of_codes_drops_no_card(cards):
    assert cards("ID,Name,Cost,Points\n#R7,Imp,2,3\n#02,Ogre,5,8\n#Old,Elf,1,1") == BOTH


def test_a_hidden_sheet_of_the_tables_name_does_not_win_over_one_that_is_shown(cards):
    with pytest.raises(dicesim.InputError, match='the sheets "Cards", "v2" could each'):
        cards(xlsx(Cards=[HEADER, IMP], v2=[HEADER, OGRE], hidden=["Cards"]))
    assert cards(xlsx(notes=[["Hello"]], Cards=[HEADER, IMP, OGRE], hidden=["Cards"])) == BOTH
