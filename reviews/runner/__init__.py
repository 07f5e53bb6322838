"""Carries out runs: their steps, how these reach workers, and what time brings about."""
