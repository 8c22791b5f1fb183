"""The bell, and notifications by email."""
