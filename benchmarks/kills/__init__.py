"""Kills Assay's processes at random under load. See `__main__`."""
