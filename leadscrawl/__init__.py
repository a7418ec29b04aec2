"""Watch a brand and its prices on the web."""

__version__ = "0.2.0"
