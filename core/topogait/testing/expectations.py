"""How checks fail."""


class ConformanceError(AssertionError):
    """A plugin breaks a rule of its protocol."""


def expect(condition: object, rule: str) -> None:
    """Raise with the rule unless it holds. Unlike ``assert``, this survives ``python -O``."""
    if not condition:
        raise ConformanceError(rule)
