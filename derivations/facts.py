"""General facts about the scalar Gaussian channel, for any prior and any side information."""

import sympy as sp

from .claims import Claim, Definition
from .language import D, equal, free_entropy, information, mmse, relation, second_moment

r = sp.Symbol("r", nonnegative=True)

information_defined = Definition("fact/information", "The mutual information of √r·X + Z.", information.definition)
mmse_defined = Definition("fact/mmse", "The error of the posterior mean in the scalar channel.", mmse.definition)
second_moment_defined = Definition("fact/second-moment", "The second moment of the prior.", second_moment.definition)
free_entropy_defined = Definition(
    "fact/free-entropy", "E ln ∫ dP(x) exp(−H(x)) in the scalar channel.", free_entropy.definition
)

information_from_free_entropy = Claim(
    "fact/information-from-free-entropy",
    "The information and the free entropy add up to half the signal's power.",
    equal(information(r), r * second_moment() / 2 - free_entropy(r)),
    uses=[information_defined, free_entropy_defined, second_moment_defined],
)

i_mmse = Claim(
    "fact/i-mmse",
    "The slope of the information is half the mmse.",
    equal(D(information(r), r), mmse(r) / 2),
    uses=[information_defined, mmse_defined],
)

mmse_is_nonnegative = Claim(
    "fact/mmse-nonnegative", "The mmse is a mean square.", relation(mmse(r), ">=", 0), uses=[mmse_defined]
)

mmse_is_bounded = Claim(
    "fact/mmse-bounded",
    "The posterior mean does no worse than the estimate zero.",
    mmse(r) <= second_moment(),
    uses=[mmse_defined, second_moment_defined],
)

free_entropy_slope = Claim(
    "fact/free-entropy-slope",
    "The slope of the free entropy is half the overlap.",
    equal(D(free_entropy(r), r), (second_moment() - mmse(r)) / 2),
    uses=[free_entropy_defined, mmse_defined, second_moment_defined],
)

second_moment_is_nonnegative = Claim(
    "fact/second-moment-nonnegative",
    "The second moment is a mean square.",
    relation(second_moment(), ">=", 0),
    uses=[second_moment_defined],
)

no_information_without_signal = Claim(
    "fact/no-signal", "At snr 0 the channel carries nothing.", equal(information(0), 0), uses=[information_defined]
)
