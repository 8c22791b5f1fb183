"""What the site's administrators do to accounts."""
