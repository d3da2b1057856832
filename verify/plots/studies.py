"""The curves of a simulation as a `Plot`."""

from typing import TYPE_CHECKING, Any

from ..outcome import Plot, Series

if TYPE_CHECKING:
    from ...numeric.simulation import Measured, Study


def series(label: str, points: Any, curve: "Measured", theory: str = "theory") -> tuple[Series, ...]:
    """Points for the measurement and a line for the theory, as far as there is each."""
    x, found = _floats(points), []
    if curve.mean is not None:
        found.append(Series(label, x, _floats(curve.mean), _floats(0 * points if curve.error is None else curve.error)))
    if curve.theory is not None:
        found.append(Series(f"{label}, {theory}", x, _floats(curve.theory)))
    return tuple(found)


def study_plot(study: "Study", y_label: str, *names: str, theory: str = "theory") -> Plot:
    """The named curves, or all of them."""
    curves = (
        series(name.replace("_", " "), study.points, study.curves[name], theory) for name in names or study.curves
    )
    return Plot(study.axis, y_label, sum(curves, ()))


def _floats(values: Any) -> tuple[float, ...]:
    return tuple(map(float, values))
