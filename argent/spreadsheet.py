"""Text for a table that a spreadsheet may open."""


def as_text(cell: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    runs = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if runs else cell
