"""What every app uses, and what knows none of them: the page frame, errors and paging."""
