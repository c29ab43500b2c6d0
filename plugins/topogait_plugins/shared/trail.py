"""Where someone has just been, and so how fast they go."""

from collections import deque

from attrs import Factory, define

_MEMORY_S = 0.7


@define
class Trail:
    """Recent places, as (x, y), and the `velocity` over them in pixels a second."""

    velocity: tuple[float, float] = (0.0, 0.0)
    _places: deque[tuple[float, float, float]] = Factory(deque)

    def add(self, x: float, y: float, time_s: float) -> None:
        """Note the next place."""
        self._places.append((time_s, x, y))
        while len(self._places) > 3 and self._places[0][0] < time_s - _MEMORY_S:
            self._places.popleft()
        then_s, then_x, then_y = self._places[0]
        if time_s != then_s:
            self.velocity = ((x - then_x) / (time_s - then_s), (y - then_y) / (time_s - then_s))

    def expected(self, time_s: float) -> tuple[float, float]:
        """Where they should be at another time."""
        seen_s, x, y = self._places[-1]
        return x + self.velocity[0] * (time_s - seen_s), y + self.velocity[1] * (time_s - seen_s)
