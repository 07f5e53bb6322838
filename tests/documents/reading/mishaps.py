"""Stand-ins for the reader of a page. They run in a child process."""

import os

from documents.reading import printed


def crash_on_page_two(path, options, number):
    if number == 2:
        os.abort()
    return printed.read_page(path, options, number)


def crash(path, options, number):
    os.abort()
