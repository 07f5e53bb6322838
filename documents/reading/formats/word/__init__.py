"""Word files (.docx), read as they show once every tracked change is accepted."""
