"""The report's charts, as PNG data addresses. No visitor's words go into a chart."""

import base64
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, DateFormatter, DayLocator
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.special import ndtri

from audition.heard import Sound
from audition.units import Floats
from logs_db.statistics import TYPED

WIDE, NARROW, HEIGHT = 780, 380, 240  # pixels
# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = dict(zip((*Sound, TYPED), ("#0072b2", "#56b4e9", "#e69f00", "#d55e00", "#999999", "#009e73"), strict=True))
_INK = "#0f5c63"
_MOST_BARS = 400
_DET_TICKS = np.array([0.1, 0.5, 2, 5, 10, 20, 40, 60])  # per cent


def by_day(counts: Mapping[tuple[date, str], int], width: int = WIDE) -> str:
    """Stacked by kind. A long period has several days to a bar."""
    axes = _axes(width)
    first, last = min(day for day, _ in counts), max(day for day, _ in counts)
    step = 1 + (last - first).days // _MOST_BARS
    binned = Counter[tuple[date, str]]()
    for (day, kind), count in counts.items():
        binned[day - timedelta((day - first).days % step), kind] += count
    _stack(axes, binned, 0.8 * step)
    axes.set_xlim(min(first, last - timedelta(6)) - timedelta(step), last + timedelta(step))  # type: ignore[arg-type]
    dates = DateFormatter("%d %b" if (last - first).days < 300 else "%b %Y")  # type: ignore[no-untyped-call]
    locator = DayLocator() if (last - first).days < 9 else AutoDateLocator(minticks=2, maxticks=width // 70)  # type: ignore[no-untyped-call]
    axes.xaxis.set(major_locator=locator, major_formatter=dates)
    if step > 1:
        axes.set_ylabel(f"in {step} days")
    return _address(axes)


def by_hour(counts: Mapping[tuple[int, str], int]) -> str:
    axes = _axes(NARROW)
    _stack(axes, counts, 0.8, legend=False)
    axes.set(xlim=(-0.6, 23.6), xticks=range(0, 24, 3), xlabel="hour of the day")
    return _address(axes)


def waits(milliseconds: Floats) -> str:
    axes = _axes(NARROW)
    axes.hist(milliseconds.clip(0, np.quantile(milliseconds, 0.99)), 30, color=_INK)
    axes.set(xlabel="milliseconds", ylabel="replies")
    return _address(axes)


def det(curves: Mapping[str, tuple[Floats, Floats]]) -> str:
    """On normal deviate axes, as in Lee et al. 2004."""
    axes, edges = _axes(NARROW, 360), ndtri(np.array([0.0005, 0.7]))
    for (name, curve), colour in zip(curves.items(), (_INK, "#e69f00"), strict=False):
        axes.plot(*ndtri(np.clip(curve, 0.0006, 0.9999)), color=colour, label=name)
    axes.plot(edges, edges, ":", color="#999999")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(ndtri(_DET_TICKS / 100), [f"{tick:g}" for tick in _DET_TICKS])
    axes.set(xlim=edges, ylim=edges, xlabel="other sounds accepted (%)", ylabel="speech rejected (%)")
    axes.grid(color="#e4e4e4")
    axes.legend(frameon=False, fontsize=9, loc="lower left", bbox_to_anchor=(0, 1))
    return _address(axes)


def _stack(
    axes: Axes,
    counts: Mapping[tuple[date, str], int] | Mapping[tuple[int, str], int],
    width: float,
    legend: bool = True,
) -> None:
    places: Sequence[date | int] = sorted({place for place, _ in counts})
    kinds, below = {kind for _, kind in counts}, np.zeros(len(places))
    for kind in sorted(kinds, key=[*COLOURS, ""].index):
        heights = np.array([counts.get((place, kind), 0) for place in places])  # type: ignore[arg-type]
        axes.bar(np.array(places), heights, width, below, color=COLOURS.get(kind, _INK), label=kind)
        below += heights
    axes.set_ylim(0, 1.05 * below.max())
    if legend and kinds != {""}:
        axes.legend(frameon=False, fontsize=9, ncols=len(kinds), loc="lower left", bbox_to_anchor=(0, 1))


def _axes(width: int, height: int = HEIGHT) -> Axes:
    axes = Figure((width / 100, height / 100), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=9)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    return axes


def _address(axes: Axes) -> str:
    png = io.BytesIO()
    axes.figure.canvas.print_figure(png, format="png", dpi=100)
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
