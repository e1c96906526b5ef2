"""Compiled kernels behind typed wrappers: arrays in, arrays out."""

from xmodes.core.threads import limit_threads

__all__ = [
    "limit_threads",
]
