"""Shipped models with their cards, example shapes and icons."""
