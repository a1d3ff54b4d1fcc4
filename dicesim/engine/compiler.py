"""Compiles a kernel once, and finds it again in this process or a later one."""

import sys
import threading
import types
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import event
from numba.core.registry import cpu_target

from dicesim.engine import cache, native
from dicesim.engine.fingerprint import fingerprint
from dicesim.engine.kernels import JIT_OPTIONS
from dicesim.engine.runner import wait_for

_compiled: dict[str, Any] = {}
_one_at_a_time = threading.Lock()


def jit_is_off() -> bool:
    return bool(numba.config.DISABLE_JIT)


def compile_kernel(function: Callable[..., Any], signature: Any, title: str = "") -> Any:
    """A numba dispatcher for one signature. With a `title`, a compile is announced."""
    name = fingerprint(function, str(signature), native.LOWERINGS, _toolchain())
    if name not in _compiled:
        # LLVM cannot be interrupted, so it works aside while this thread listens for Ctrl-C.
        done: Future[None] = Future()

        def work() -> None:
            try:
                with _one_at_a_time:
                    if name not in _compiled:
                        _compiled[name] = _load_or_build(function, signature, name, title)
                done.set_result(None)
            except BaseException as error:
                done.set_exception(error)

        threading.Thread(target=work, name="dicesim-compiler", daemon=True).start()
        wait_for(done)
    return _compiled[name]


def entry_point(dispatcher: Any) -> Callable[..., Any]:
    """The compiled function itself, which takes its arguments without working out their types."""
    (overload,) = dispatcher.overloads.values()
    return overload.entry_point  # type: ignore[no-any-return]


def _toolchain() -> str:
    """All else that shapes the machine code. numba's own cache key misses the flags."""
    config = numba.config
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    flags = (JIT_OPTIONS, config.BOUNDSCHECK, int(config.OPT), config.DEBUGINFO_DEFAULT)
    return repr((versions, flags, cpu_target.target_context.codegen().magic_tuple()))


def _load_or_build(function: Any, signature: Any, name: str, title: str) -> Any:
    folder = cache.folder_for(name)
    # numba names its files and its symbols after the function, so the name carries the hash.
    named = types.FunctionType(
        function.__code__, function.__globals__, function.__name__, None, function.__closure__
    )
    named.__qualname__ = f"{function.__name__}_{name}"
    announcer = _Announcer(title, kept=folder is not None)
    with event.install_listener("numba:compile", announcer):
        try:
            dispatcher = _build(named, signature, folder)
        except Exception:
            if folder is None or announcer.has_begun:
                raise
            cache.discard(folder)  # It failed before compiling, so the stored copy is damaged.
            dispatcher = _build(named, signature, cache.folder_for(name))
    if announcer.has_begun and folder is not None:
        cache.prune()
    return dispatcher


def _build(function: Any, signature: Any, folder: Path | None) -> Any:
    dispatcher = numba.njit(nogil=True, **JIT_OPTIONS)(function)
    if folder is not None and Path(function.__code__.co_filename).is_file():
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual
    try:
        dispatcher.compile(signature)
    except OSError:
        if not dispatcher.signatures:  # Otherwise it is compiled, and only storing it failed.
            raise
    dispatcher.disable_compile()
    return dispatcher


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says on standard error that a compile has begun. numba is silent on a cache hit."""

    def __init__(self, title: str, *, kept: bool) -> None:
        self.has_begun = False
        why = "first use only" if kept else "set DICESIM_CACHE_DIR to a writable folder to keep it"
        self._message = f"Compiling {title} ({why})...\n" if title else ""

    def on_start(self, _: Any) -> None:
        if not self.has_begun:
            self.has_begun = True
            print(self._message, end="", file=sys.stderr, flush=True)

    def on_end(self, _: Any) -> None:
        """Nothing to add."""
