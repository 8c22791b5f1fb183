"""The rules reference, and a campaign's house rules."""
