"""A function for each view. It takes a `ViewRequest`, and gives a `View` of panels."""
