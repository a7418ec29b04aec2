"""Find the same product in other shops, and in the user's catalogue."""
