"""The spiders `site` and `retrain`."""
