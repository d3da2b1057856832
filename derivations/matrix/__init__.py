"""Barbier, Dia, Macris, Krzakala, Lesieur and Zdeborová,
"Mutual information for symmetric rank-one matrix estimation: A proof of the replica formula".
"""

READING_ORDER = (
    "model",
    "universality",
    "potential",
    "fixed_points",
    "transitions",
    "branches",
    "upper_bound",
    "figures",
    "coupling",
    "information_bounds",
    "theorem",
    "corollaries",
    "interpolation",
    "equal_informations",
    "coupled_potential",
    "saturation",
)
