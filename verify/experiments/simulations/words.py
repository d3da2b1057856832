"""Models in the words of a statement."""


def signal_words(prior: str, order: int, activation: str | None = None, alpha: float | None = None) -> str:
    signal = prior if activation is None else f"{activation}(WS/√p), with S from {prior} and α = {alpha},"
    return f"{signal} at order {order} and"
