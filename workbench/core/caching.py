"""Remembering a method's results without keeping its object alive."""

import functools
import weakref
from collections.abc import Callable
from types import MethodType
from typing import TypeVar, cast

AnyMethod = TypeVar("AnyMethod", bound=Callable[..., object])


def cached_method(method: AnyMethod, size: int) -> AnyMethod:
    """The bound method with its latest results remembered, to be kept on its own object.

    `lru_cache(self.method)` would make a reference cycle, and the object, with all that it holds,
    would then stay in memory until the next full garbage collection.
    """
    bound = cast(MethodType, method)
    unowned = functools.partial(bound.__func__, weakref.proxy(bound.__self__))
    return cast(AnyMethod, functools.lru_cache(size)(unowned))
