"""Barbier, Dia, Macris, Krzakala, Lesieur and Zdeborová,
"Mutual information for symmetric rank-one matrix estimation: A proof of the replica formula".
"""
