"""Product pages: amounts and their roles, markup, and what a shop teaches about its own pages."""
