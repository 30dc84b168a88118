#!/usr/bin/env python
"""Ambiguous in tree-sitter's grammar: stars, tuples, print and with."""
import os


@cache
def f(a, *args, b: list[int] = None, **kwargs):  # trailing
    x, y = y, x
    g(*args, *a.b(), [*a.c], é=f"{a!r:>{b}} ü")
    with (open(a) as p, open(b)):
        print(a, \
              b)

    # between
    try:
        return [i for i in a if i]
    except (A, B) as e:
        match e:
            case [1, *rest]: pass


class C(D):
    z = lambda: (yield)
