"""Waiting lists, deadlines, absences and reminders."""
