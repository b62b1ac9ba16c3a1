"""Effects: damage, healing, a condition or the end of one, on one person or an area (E2–E4).

A game says how damage and healing work. Whom an effect catches is the same in every game.
"""
