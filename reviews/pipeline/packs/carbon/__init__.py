"""Carbon crediting: buffers, crediting periods, project ids and papers of tenure."""
