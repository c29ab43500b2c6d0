"""Where someone has just been, and so how fast they go."""

from collections import deque

from attrs import Factory, define

_MEMORY_S = 0.7


@define
class Trail:
    """Recent places, as (x, y)."""

    _places: deque[tuple[float, float, float]] = Factory(deque)
    velocity: tuple[float, float] = (0.0, 0.0)  # in pixels a second

    def add(self, x: float, y: float, time_s: float) -> None:
        """Note the next place."""
        places = self._places
        places.append((time_s, x, y))
        while places[0][0] < time_s - _MEMORY_S and len(places) > 3:
            places.popleft()
        then_s, then_x, then_y = places[0]
        if elapsed_s := time_s - then_s:
            self.velocity = ((x - then_x) / elapsed_s, (y - then_y) / elapsed_s)

    def expected(self, time_s: float) -> tuple[float, float]:
        """Where they should be at another time."""
        (seen_s, x, y), (across, down) = self._places[-1], self.velocity
        return x + across * (time_s - seen_s), y + down * (time_s - seen_s)
