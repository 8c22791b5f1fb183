"""The chances of a roll, and the dice page."""
