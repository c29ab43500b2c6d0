"""The errors that topogait raises on purpose. Each message is one line that names the cause."""


class TopogaitError(Exception):
    """Base of every error that a user can act on."""


class InputError(TopogaitError, ValueError):
    """An input cannot be used. A batch reports it and goes on."""


class ComplexError(InputError):
    """A complex or its vertex values are invalid, or more than a backend can take."""


class UsageError(TopogaitError, ValueError):
    """A call is wrong in itself, whatever the inputs hold."""


class RecipeError(UsageError):
    """A recipe is wrong."""


class PluginError(UsageError):
    """A plugin is broken, or two plugins claim one name."""


class StoreError(TopogaitError):
    """A gallery or model file cannot be opened or changed."""


class RebuiltError(StoreError):
    """A gallery or model was given another signature while inputs were being read."""


class ClusterError(TopogaitError):
    """A cluster cannot be reached, or cannot do the work."""


class WeightsError(TopogaitError):
    """A network's weights cannot be fetched, or are not the ones expected."""
