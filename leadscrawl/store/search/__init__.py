"""The store on Elasticsearch or OpenSearch, using only what both have."""
