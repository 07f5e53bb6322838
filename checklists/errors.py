class ChecklistError(Exception):
    """A checklist cannot be read, found or changed. Each problem is a sentence for a person."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems
