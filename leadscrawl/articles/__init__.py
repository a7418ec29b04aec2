"""Articles: title, date, author, body and comments, from a page or a learned site."""
