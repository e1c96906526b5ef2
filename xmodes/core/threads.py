"""Threads for kernels that release the GIL. Work is cut the same way for any number of them."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

from joblib import cpu_count

Item = TypeVar("Item")
Output = TypeVar("Output")

_limit: ContextVar[int | None] = ContextVar("threads", default=None)
_cores = cache(cpu_count)


def thread_count() -> int:
    """Return how many threads the calling code may use."""
    return _limit.get() or _cores()


@contextmanager
def limit_threads(count: int | None) -> Iterator[None]:
    """Let the kernels called in this block use `count` threads; None keeps the present limit."""
    token = _limit.set(count or _limit.get())
    try:
        yield
    finally:
        _limit.reset(token)


def thread_map(work: Callable[[Item], Output], items: Iterable[Item]) -> list[Output]:
    """Apply `work` to each item on the allowed threads. Kernels called by `work` start no more."""
    queue = list(items)
    count = min(thread_count(), len(queue))
    if count <= 1:
        return [work(item) for item in queue]
    pool = ThreadPoolExecutor(count, initializer=_limit.set, initargs=(1,))
    try:
        return list(pool.map(work, queue))
    finally:
        pool.shutdown(cancel_futures=True)


def blocks(length: int, size: int) -> list[slice]:
    """Cut range(length) into slices of at most `size`."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
