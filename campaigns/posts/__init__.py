"""Composing posts, rolling, mentions and pictures."""
