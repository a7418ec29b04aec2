"""Find amounts of money in a page's text, with their numbers and currency marks."""
