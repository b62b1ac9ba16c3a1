"""Conditions, such as Burning, and how long they last (E1). They are the same in every game."""
