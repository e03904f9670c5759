"""The workspace for plane outlines: drawing them, and their fields as pictures."""
