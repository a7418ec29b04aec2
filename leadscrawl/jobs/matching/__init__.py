"""The same product across shops."""
