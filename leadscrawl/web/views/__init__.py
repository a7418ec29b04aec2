"""The views. Each turns what a request asks for into panels."""
