"""A user's own preferences, and who is signed in."""
