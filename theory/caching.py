"""A value worked out once for each object.

>>> class Square:
...     @cached_property
...     def area(self):
...         print("working")
...         return 4
>>> square = Square()
>>> square.area + square.area
working
8
"""

from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        """As in functools, without the lock that Python 3.11 takes. Trees and forms make millions of these."""

        def __init__(self, compute):
            self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self._name] = self._compute(instance)
            return value
