"""Sheets: building them, changing them, their history, and the checks that the GM calls for."""
