"""Plumbing with no game in it: pages, refusals, template slots, jobs, limits and the API kit."""
