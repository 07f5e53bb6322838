"""PDF files: the text layer where it can be trusted, and OCR where it cannot."""

from documents.reading.pdf.file import PdfFile

__all__ = ["PdfFile"]
