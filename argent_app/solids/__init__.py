"""The workspace for solid parts: their loads and supports, and their fields in 3-D."""
