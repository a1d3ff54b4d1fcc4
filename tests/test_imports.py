"""The package's modules can be read in order, from the bottom up."""

import grimp
import pytest


@pytest.mark.parametrize(
    ("package", "with_annotations"), [("dicesim", False), ("dicesim.engine", True)]
)
def test_no_module_imports_itself_through_others(package, with_annotations):
    """Imports inside functions count. A verb names its result's type, which is made further up."""
    graph = grimp.build_graph(
        "dicesim", cache_dir=None, exclude_type_checking_imports=not with_annotations
    )
    modules = graph.find_descendants(package)
    cycles = [
        (module, *chain)
        for module in modules
        for imported in graph.find_modules_directly_imported_by(module)
        if (chain := graph.find_shortest_chain(imported, module))
    ]
    assert "dicesim.engine.play.loop" in modules
    assert cycles == []
