"""A campaign as a zip, and back. docs/archive.md describes the format."""
