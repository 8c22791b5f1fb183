"""Every game rule and every die, as pure functions over immutable values."""
