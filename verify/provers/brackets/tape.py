"""A calculation recorded once and replayed at each node of a quadrature, without walking its expression again."""

import operator
from collections.abc import Callable
from typing import Any


class Tape:
    def __init__(self) -> None:
        self._values: list[Any] = [None]
        self._steps: list[tuple[int, Callable[[Any, Any], Any], int, int]] = []
        self.input = Recorded(self, 0)

    def record(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> "Recorded":
        places = self._place(left), self._place(right)
        result = self._place(None)
        self._steps.append((result, operation, *places))
        return Recorded(self, result)

    def replay(self, result: Any, at: Any) -> Any:
        values = self._values
        values[0] = at
        for place, operation, left, right in self._steps:
            values[place] = operation(values[left], values[right])
        return values[result.place] if isinstance(result, Recorded) else result

    def _place(self, value: Any) -> int:
        if isinstance(value, Recorded):
            return value.place
        self._values.append(value)
        return len(self._values) - 1


def _recording(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    def method(self: "Recorded", other: Any) -> Any:
        if hasattr(other, "shape"):  # NumPy will come back with each entry
            return NotImplemented
        return self.tape.record(operation, *((other, self) if reflected else (self, other)))

    return method


class Recorded:
    """A number that depends on the tape's input."""

    def __init__(self, tape: Tape, place: int) -> None:
        self.tape, self.place = tape, place

    __add__ = __radd__ = _recording(operator.add)
    __mul__ = __rmul__ = _recording(operator.mul)
    __sub__, __rsub__ = _recording(operator.sub), _recording(operator.sub, reflected=True)
    __truediv__, __rtruediv__ = _recording(operator.truediv), _recording(operator.truediv, reflected=True)
    __pow__ = _recording(operator.pow)
