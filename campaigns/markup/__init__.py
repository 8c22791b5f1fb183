"""What people type into a post: `segments` finds its secrets and rolls, and `html` sets the rest as prose."""
