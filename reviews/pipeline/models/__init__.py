"""The embedder and the judge, behind the two interfaces in `interfaces`."""
