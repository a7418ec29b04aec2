"""A small invented web on loopback, which changes from day to day by a script."""
