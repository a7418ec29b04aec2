"""The dashboard: a Flask application whose views show the reports as pages and as JSON."""
