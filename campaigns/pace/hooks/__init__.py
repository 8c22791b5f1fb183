"""What pace registers at start-up."""
