"""Engines do mapping and extraction, behind the interface in `base`."""
