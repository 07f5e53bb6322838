"""Emails: their text is a page, and their attachments are files of the submission."""
