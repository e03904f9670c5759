"""The view of the fields, and what is drawn over it."""
