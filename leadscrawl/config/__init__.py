"""Settings and their defaults: one module for each table of the project file."""
