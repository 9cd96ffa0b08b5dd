"""Measurements, and how they are printed."""

import gc
import time
from contextlib import contextmanager
from statistics import median


class WrongWork(Exception):
    """What was timed did not give the right result, so its time means nothing."""


def require_equal(what, found, expected):
    if found != expected:
        raise WrongWork(f"{what}: {str(found)[:300]}, where {str(expected)[:300]} is right")


class Series(list):
    """One value a round. Dividing two pairs their rounds, so a slow moment of the machine cancels out."""

    @contextmanager
    def timing(self, *, per=1, collect=True, clock=time.perf_counter):
        """`collect` first, so that nobody pays for the garbage of a large round before."""
        if collect:
            gc.collect()
        start = clock()
        yield
        self.append((clock() - start) / per)

    def __truediv__(self, other):
        divisors = other if isinstance(other, Series) else [other] * len(self)
        return Series(value / divisor for value, divisor in zip(self, divisors, strict=True))

    def __rtruediv__(self, number):
        return Series(number / value for value in self)

    def __sub__(self, other):
        return Series(value - less for value, less in zip(self, other, strict=True))

    @property
    def median(self):
        return median(self)

    def percentile(self, share):
        return sorted(self)[min(len(self) - 1, int(len(self) * share / 100))]

    def spread(self, unit="", scale=1):
        """The median, then the range or, of more than 20 values, the 10th and 90th percentiles."""
        ends = (self.percentile(10), self.percentile(90)) if len(self) > 20 else (min(self), max(self))
        middle, low, high = (_number(value * scale) for value in (self.median, *ends))
        return f"{middle}{unit}" + (f" ({low} to {high}, n={len(self)})" if len(self) > 1 else "")


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def heading(text):
    print(f"  {text}", flush=True)


def show(label, figure, target=None, held=None):
    verdict = f"  [{target}: {'held' if held else 'MISSED'}]" if target else ""
    print(f"    {label:<52} {figure}{verdict}", flush=True)


def show_time(label, seconds):
    show(label, seconds.spread(" s") if seconds.median >= 1 else seconds.spread(" ms", 1000))


def show_rate(label, rates):
    show(label, rates.spread(" rows/s"))


def show_ratio(label, ratios, *, at_least=None, at_most=None):
    """A target is judged by the median."""
    if at_least is not None:
        show(label, ratios.spread("×"), f"at least {at_least:g}×", ratios.median >= at_least)
    elif at_most is not None:
        show(label, ratios.spread("×"), f"at most {at_most:g}×", ratios.median <= at_most)
    else:
        show(label, ratios.spread("×"))
