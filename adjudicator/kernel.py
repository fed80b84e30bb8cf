"""Marks plain functions over integers that Numba can compile. Importing this loads no Numba."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

INLINED: dict[Callable[..., Any], bool] = {}
"""Every kernel, and whether its code is copied into its callers."""


class Numbers(Protocol):
    """A list when uncompiled, a NumPy array when compiled."""

    def __getitem__(self, index: int, /) -> Any: ...
    def __setitem__(self, index: int, value: Any, /) -> None: ...
    def __len__(self) -> int: ...


def kernel(function: F) -> F:
    """A kernel allocates nothing, never recurses, and calls only other kernels."""
    INLINED[function] = False
    return function


def inline_kernel(function: F) -> F:
    """A kernel so small and hot that a call would cost more than its work."""
    INLINED[function] = True
    return function
