"""Measures each row of the table in docs/speed.md. Run it with `./run bench`."""
