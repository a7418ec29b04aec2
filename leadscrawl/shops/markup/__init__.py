"""Read what a page states of its product for programs: schema.org and embedded state."""
