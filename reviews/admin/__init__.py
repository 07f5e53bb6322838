from reviews.admin import trials

__all__ = ["trials"]
