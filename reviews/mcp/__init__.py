"""`assay mcp`: tools for an assistant, which reach a running site through its API alone."""

USER_AGENT = "assay-mcp"  # By this the site knows what to note on the trail, and what to withhold.
