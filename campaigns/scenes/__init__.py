"""Scenes, the composer, drafts and read marks."""
