#!/usr/bin/env python
"""The same as the installed `assay` command."""

from config.cli import main

if __name__ == "__main__":
    main()
