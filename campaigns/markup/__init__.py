"""What people type into a post: `segments` finds its secrets and rolls, and `html` renders the rest as prose."""
