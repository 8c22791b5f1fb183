"""Campaigns, their members and personas, leaving, and the home page."""
