"""What every prior can do."""


class Prior:
    """The law of one entry of the signal."""
