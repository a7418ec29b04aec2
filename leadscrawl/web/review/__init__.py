"""What waits for the user's word, and what they have decided: a module for each kind."""
