"""Houses, armies and mass battles."""
