"""Handouts, and each member's own notes and bookmarks."""
