"""Watch a brand and its prices on the web."""

__version__ = "0.1.0"
