"""Engineering: blueprints, and the projects that are built from them (N1–N3)."""
