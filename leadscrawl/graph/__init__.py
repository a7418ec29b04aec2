"""What the links between pages say: ranks of pages and sites, and syndicated stories."""
