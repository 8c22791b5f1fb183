"""A whole site in one zip file, which either database can read.

It holds `site.json`, a `tables/<table>.jsonl` for each model (its columns' names, then a row to a line) and `uploads/`.
Models are taken as the backup's own migrations describe them, so a later version can still open it.
"""
