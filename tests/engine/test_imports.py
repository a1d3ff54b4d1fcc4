"""The engine's modules can be read in order, from the bottom up."""

import grimp


def test_no_module_of_the_engine_imports_itself_through_others():
    """Imports inside functions and under TYPE_CHECKING count."""
    graph = grimp.build_graph("dicesim", cache_dir=None)
    modules = graph.find_descendants("dicesim.engine")
    cycles = [
        (module, *chain)
        for module in modules
        for imported in graph.find_modules_directly_imported_by(module)
        if (chain := graph.find_shortest_chain(imported, module))
    ]
    assert "dicesim.engine.play.loop" in modules
    assert cycles == []
