"""The site's public side: visitors, recruiting and reports."""
