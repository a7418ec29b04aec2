"""RoadRunner: wrappers learned from pages of one template, and labels for their fields."""
