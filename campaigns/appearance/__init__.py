"""A campaign's cover and accent colour, and where its story stands."""
