"""A campaign as a zip, and back. docs/export-format.md describes the format."""
