"""Full-text search of a campaign's posts. Text is split into words here, so that both databases agree."""
