"""A whole installation in one zip, which either kind of database can write and read."""
