"""Work over stored records."""
