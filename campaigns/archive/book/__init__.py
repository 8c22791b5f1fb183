"""The story as one reader knows it, set as a book."""
