"""The registry's report. One snapshot gives one `Report`, and every format renders that."""
