"""Chromium: pages that need their scripts, and the places of texts on the screen."""
