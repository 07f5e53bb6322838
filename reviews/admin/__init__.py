from reviews.admin import reports, trials

__all__ = ["reports", "trials"]
