"""How hot loops are compiled and spread over the cores."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache

from ppilib.locations import cache_dir
from ppilib.progress import progress

Result = TypeVar("Result")


class _ForgivingCache(FunctionCache):
    """Numba's cache of machine code, in which a damaged file or a full disk only costs time."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # Unpickling a damaged file fails in many ways.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile with Numba, keep the machine code on disk, and release the GIL while it runs."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    try:
        compiled._cache = _ForgivingCache(function)  # What `cache=True` does with Numba's own.
    except RuntimeError:  # Neither the package's folder nor the home can be written to.
        numba.config.CACHE_DIR = str(cache_dir() / "numba")  # type: ignore[attr-defined]
        with suppress(RuntimeError):  # Without any writable folder, each run compiles anew.
            compiled._cache = _ForgivingCache(function)
    return compiled


def unordered_kernel(function: Callable[..., Any]) -> Any:
    """A `kernel` that may add its numbers in any order, and so several at a time, as BLAS does."""
    return kernel(function, fastmath={"reassoc"})


def in_turn(items: Any, size: int, label: str) -> Iterator[Any]:
    """Slices of `items` for a kernel that works in order; between them, Ctrl-C gets through."""
    for start in progress(range(0, len(items), size), label):
        yield items[start : start + size]


def in_chunks(
    work: Callable[[int, int], Result], count: int, size: int, label: str
) -> list[Result]:
    """Call `work(start, stop)` over `range(count)` on threads, and give the results in order.

    Python regains control after every `size` items, which lets a bar move and Ctrl-C through.
    The chunks do not depend on the number of threads (`NUMBA_NUM_THREADS`), so neither does
    the result. There is always at least one chunk.
    """
    if count <= size:
        return [work(0, count)]
    pool = ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
    try:
        jobs = [pool.submit(work, at, min(at + size, count)) for at in range(0, count, size)]
        return [job.result() for job in progress(jobs, label)]
    finally:
        pool.shutdown(cancel_futures=True)
