"""Compiles a kernel once, and finds it again in this process or a later one."""

import contextlib
import functools
import gc
import sys
import threading
import types
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numba
from numba.core import caching, compiler_lock
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from dicesim.deep_calls import with_room
from dicesim.engine.backend.compiling import (
    cache,
    part_names,
    parts,
    passes,
    reach,
    sites,
    source_checks,
)
from dicesim.engine.backend.compiling.copies import Copier
from dicesim.engine.backend.compiling.fingerprint import edition_of, fingerprint
from dicesim.engine.backend.compiling.mistakes import Mistake
from dicesim.engine.backend.compiling.source_kinds import Kind
from dicesim.engine.backend.compiling.source_trees import has_source
from dicesim.engine.backend.decorators import CALLED, INLINED, JIT_OPTIONS
from dicesim.engine.kernel.records import Layout
from dicesim.errors import InputError

T = TypeVar("T")

parts.PartCompiler.names = part_names
_compiled: dict[str, Any] = {}
_one_at_a_time = threading.Lock()


class Known(NamedTuple):
    """What lets more of a game's mistakes be found before anything compiles."""

    records: tuple[Layout, ...] = ()  # the state and the rules, which each of its parts takes first
    others: tuple[Any, ...] = ()  # kernels that will be compiled next


_NOTHING_KNOWN = Known()


def jit_is_off() -> bool:
    return bool(numba.config.DISABLE_JIT)


def wait_for(future: Future[T]) -> T:
    """A future's result. Waits in short spells, since Windows cannot interrupt a long one."""
    while not wait([future], timeout=0.1).done:
        pass
    return future.result()


def compile_procedure(
    function: Callable[..., None],
    kinds: Iterable[Any],
    title: str = "",
    *,
    checked: bool = False,
    known: Known = _NOTHING_KNOWN,
) -> Callable[..., None]:
    """A kernel that returns nothing, ready to be called with arguments of these `type_of`s."""
    signature = numba.void(*kinds)
    return entry_point(compile_kernel(function, signature, title, checked=checked, known=known))


def compile_kernel(
    function: Callable[..., Any],
    signature: Any,
    title: str = "",
    *,
    checked: bool = False,
    known: Known = _NOTHING_KNOWN,
) -> Any:
    """A numba dispatcher for one signature. With a `title`, a compile is announced.

    `checked` is for the designer's functions that it reaches: they then refuse a division by 0,
    and an index outside a NumPy array.
    """
    now = edition_of(function), numba.config.BOUNDSCHECK
    return _dispatcher(function, signature, title, checked, known, now)


@functools.lru_cache(maxsize=256)
def _dispatcher(
    function: Any, signature: Any, title: str, checked: bool, known: Known, _: Any
) -> Any:
    own = filter(reach.is_designers, reach.reached_from(function))
    lines = [(sites.layout_of(each.__code__), has_source(each)) for each in own]
    name = fingerprint(function, lines, str(signature), checked, part_names.surroundings())
    if name not in _compiled:
        # LLVM cannot be interrupted, so it works aside while this thread listens for Ctrl-C.
        done: Future[None] = Future()

        def work() -> None:
            try:
                with _one_at_a_time:
                    if name not in _compiled:
                        _compiled[name] = _load_or_build(
                            function, signature, name, title, checked, known
                        )
                done.set_result(None)
            except Mistake as mistake:
                done.set_exception(InputError(str(mistake)))
            except BaseException as error:
                done.set_exception(error)

        threading.Thread(None, with_room, "dicesim-compiler", (work,), daemon=True).start()
        wait_for(done)
    return _compiled[name]


def _registered_copy(function: Any, name: str, checked: bool) -> Any:
    copier = Copier()
    top = copier.copy(function)
    own = list(filter(reach.is_designers, copier.made.values()))
    for original, copy in copier.made.items():
        options: dict[str, Any] = INLINED if copy.is_inlined else CALLED
        if copy in own:
            model = "python" if checked else "numpy"
            checks = {"boundscheck": checked, "error_model": model}
            options = options | checks | {"pipeline_class": passes.DesignersCompiler}
            copy.is_checked = checked
            copy.known_names = list(original.__globals__)
        register_jitable(**options)(copy)
    for number, copy in enumerate(copier.made.values()):
        copy.__qualname__ = f"{copy.__name__.strip('<>')}_{number}_{name}"
    return top


def address_of_code(dispatcher: Any) -> int:
    """Where other compiled code calls it."""
    (overload,) = dispatcher.overloads.values()
    return int(overload.library.get_pointer_to_function(overload.fndesc.llvm_func_name))


def entry_point(dispatcher: Any) -> Callable[..., Any]:
    """The compiled function itself, which takes its arguments without working out their types."""
    (overload,) = dispatcher.overloads.values()
    return overload.entry_point  # type: ignore[no-any-return]


def _refuse_mistakes(function: Any, known: Known) -> None:
    parts = reach.designers_parts(function, *known.others)
    given = [Kind(layout, is_frozen=place > 0) for place, layout in enumerate(known.records)]
    source_checks.refuse_mistakes(parts, given)


def _load_or_build(
    original: Any, signature: Any, name: str, title: str, checked: bool, known: Known
) -> Any:
    with cache.folder_for(name) as folder:
        if kept := _loaded(_dispatcher_of(original, name, folder), signature):
            return kept
        _refuse_mistakes(original, known)
        dispatcher = _dispatcher_of(_registered_copy(original, name, checked), name, folder)
        if title:
            hint = "set DICESIM_CACHE_DIR to a writable folder to keep it"
            why = hint if folder is None else "first use only"
            print(f"Compiling {title} ({why})...", file=sys.stderr, flush=True)
        with _without_collecting():
            _build(dispatcher, signature)
    cache.prune()
    return dispatcher


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """numba makes millions of objects, which the collector would search again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _dispatcher_of(function: Any, name: str, folder: Path | None) -> Any:
    """numba names its files and its symbols after the function, so the name carries the hash."""
    top = types.FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    top.__qualname__ = f"{function.__name__.strip('<>')}_{name}"
    options = {"nogil": True, "no_cfunc_wrapper": True, "pipeline_class": parts.WholeCompiler}
    dispatcher = numba.njit(**options, **JIT_OPTIONS)(top)
    if folder is not None and Path(top.__code__.co_filename).is_file():
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher._cache = _Cache(top)
        finally:
            numba.config.CACHE_DIR = usual
    return dispatcher


@compiler_lock.global_compiler_lock  # type: ignore[untyped-decorator]
def _loaded(dispatcher: Any, signature: Any) -> Any:
    """None if its code is not kept."""
    compiled = dispatcher._cache.load_overload(signature, dispatcher.targetctx)
    if compiled is None:
        return None
    dispatcher.add_overload(compiled)
    dispatcher.disable_compile()
    return dispatcher


def _build(dispatcher: Any, signature: Any) -> None:
    try:
        dispatcher.compile(signature)
    except OSError:
        if not dispatcher.signatures:  # Otherwise it is compiled, and only storing it failed.
            raise
    dispatcher.disable_compile()


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """The folder's name is the whole key. numba's own pickles the closure, which is not stable."""

    def _index_key(self, signature: Any, codegen: Any) -> str:
        return "kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import all that it can compile, and scipy, which no kernel needs."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # such as a NumPy array of over 1 MB
            super().save_overload(signature, compiled)
