"""Encounters, and the round workflow that fights and battles share."""
