"""The API's description of itself: its OpenAPI schema, and the reference page made from it."""
