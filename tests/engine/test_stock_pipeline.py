"""Our compiler leans on numba's private classes only for speed, so that use can be removed."""

import runpy

from tests.kit.race import race
from tests.processes import python

STOCK = """\
from numba.core import compiler
from dicesim.engine.backend.compiling import parts

for ours in (parts.PartCompiler, parts.WholeCompiler):
    ours.define_pipelines = compiler.Compiler.define_pipelines
del parts.PartCompiler.compile_extra, parts.Part, parts._keep_private
"""
DIGESTS = """\
import dicesim

print(dicesim.simulate("race.py", bots="runner,random").digest)
print(dicesim.combat("dice-world-war", "Peru", "Chile", games=10_000).digest)
"""


def test_numbas_own_pipeline_plays_the_same_games(write, tmp_path, capsys):
    write("race.py", race())
    runpy.run_path(write("digests.py", DIGESTS))
    ours = capsys.readouterr().out.split()
    stock = python("-c", STOCK + DIGESTS, DICESIM_CACHE_DIR=tmp_path / "cache")
    assert stock.stderr.count("Compiling") == 3
    assert stock.stdout.split() == ours
    assert len(ours) == 2
