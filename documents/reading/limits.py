"""How much is read. Each limit lies above what users bring; past it, the file is refused."""

from documents.reading.model import UnreadableFile

MB = 1024 * 1024

MAX_FILE_BYTES = 500 * MB  # A scanned plan of 1,000 pages is about 100 MB.
MAX_PAGES = 5_000  # Also the sheets of a workbook and the frames of a TIFF.
MAX_PIXELS = 250_000_000  # An A0 map scanned at 400 dpi.
MAX_CELLS = 1_000_000  # Filled cells in one workbook or CSV file.
MAX_WORDS = 2_000_000  # In a file without pages: about 4,000 printed ones.
MAX_POINTS = 2_000_000  # Corners of all the polygons in a boundary file.
MAX_TABLE_SLOTS = 10_000_000  # Rows times columns of one table, filled or not.
MAX_TEXT_BYTES = 150_000_000  # Text, CSV, GeoJSON and KML are decoded whole.

MAX_UNZIPPED_BYTES = 4096 * MB  # A zip and all the zips inside it.
MAX_UNZIPPED_FILES = 10_000  # A hundred farms with a hundred files each.
MAX_ZIP_DEPTH = 4
MAX_PART_BYTES = 300 * MB  # One part of a Word file, workbook, KMZ or zipped shapefile.
# Deflate stops near 1,030 to 1, which only filler reaches. Small files may pack as they like.
MAX_ZIP_RATIO = 500
ZIP_RATIO_FROM_BYTES = 50 * MB

PAGE_SECONDS = 300  # The slower OCR engine takes 20 s a page on an idle core.
FILE_SECONDS = 300  # Opening a file, or reading one that has no printed pages.
RENDER_SECONDS = 30
MAX_STOPPED_PAGES = 5  # After so many pages in a row stop their reader, the rest are not tried.
READER_MEMORY_BYTES = 4096 * MB  # For each child process.
MAX_RENDER_PIXELS = 25_000_000


def refuse_above(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise UnreadableFile(
            f"The file has more than {limit:,} {things}, which is the limit. "
            "Split it into smaller files."
        )


def megabytes(size: int) -> str:
    return f"{size / MB:,.0f} MB"
