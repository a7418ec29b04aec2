"""Decide what a whole site is: its category, its topic and the markets that it addresses."""
