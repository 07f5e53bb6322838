"""Words from pixels. Every image here is a grey `numpy` array, 0 for black and 255 for white."""
