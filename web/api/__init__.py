"""The kit from which each feature builds its part of the API."""
