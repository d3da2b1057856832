from .. import options
from ..answers import answer, describe, patience


def thresholds(
    prior: options.Prior,
    order: options.Order = 2,
    activation: options.Activation = None,
    alpha: options.Alpha = None,
    digits: options.Digits = None,
    certify: options.Certify = False,
    json: options.Json = False,
) -> None:
    """Give the information, AMP, spinodal and spectral thresholds."""
    from ....numeric import Model

    model = Model(prior, order, activation, alpha)
    with patience(activation, digits):
        found = model.thresholds(digits, certify)
    answer(found, f"{describe(model)}: thresholds in snr λ = 1/Δ", digits, json)
