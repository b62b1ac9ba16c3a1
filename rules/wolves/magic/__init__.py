"""Magic: learning formulae, composing spells and casting them (Z1–Z3)."""
