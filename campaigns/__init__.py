"""Campaigns, members, personas, scenes, posts and rolls. Reads go through `access`, writes through `actions`."""
