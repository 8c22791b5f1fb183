"""The loop that every fight and battle runs through."""
