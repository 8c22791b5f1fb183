"""Signing up and in, through django-allauth."""
