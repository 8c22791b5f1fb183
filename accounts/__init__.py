"""Users, signing up, API tokens, administration and notifications."""
