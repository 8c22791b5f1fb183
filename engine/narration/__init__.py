"""Tells rounds as a story: first a plan of what to say, from public facts alone, and then its words.

The phrases are data, in each folder's `narration.toml`. See docs/narration.md.
"""

from engine.narration.telling import Voice, narrate, narrate_events

__all__ = ["Voice", "narrate", "narrate_events"]
