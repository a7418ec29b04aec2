"""What a page is, and what a site is: kinds, categories, topics and markets."""
