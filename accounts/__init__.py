"""Users and their preferences, and the page plumbing that every other app stands on."""
