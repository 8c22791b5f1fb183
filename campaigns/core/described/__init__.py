"""Forms, words and API shapes drawn from a rule system's description of its fields."""
