"""Rebuilds the judge's weights from the model-written examples. See docs/training.md."""
