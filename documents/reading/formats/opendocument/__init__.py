"""OpenDocument, as LibreOffice saves it: text, spreadsheets and presentations."""
