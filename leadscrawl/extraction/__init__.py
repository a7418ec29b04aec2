"""The one pure function: from a snapshot, the models and the keywords to records."""
