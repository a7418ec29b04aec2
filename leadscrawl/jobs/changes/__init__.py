"""From runs to changes that can be trusted."""
