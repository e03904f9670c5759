"""The frame round a view of the fields: headings, colour bars and warnings."""
