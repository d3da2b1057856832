"""The functions of the scalar channel √r·X + Z, for any prior and any side information."""

import sympy as sp

from .brackets import E
from .channels import scalar_channel
from .functions import function
from .variables import X, x

_r = sp.Symbol("r", nonnegative=True)
_channel = scalar_channel(_r)

information = function("I", [_r], _channel.information.body)
mmse = function("mmse", [_r], E((X - _channel.gibbs(x)) ** 2))
second_moment = function("m_2", [], E(X**2))
free_entropy = function("phi", [_r], _channel.free_entropy)
