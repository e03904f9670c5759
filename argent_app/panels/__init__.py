"""The panels round the view. Each shows one part of the session."""
