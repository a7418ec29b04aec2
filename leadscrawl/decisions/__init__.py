"""What users have said. It lives in the store, and is never derived from pages."""
