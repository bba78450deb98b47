"""One module for each topic; its ``cases(data)`` yields the rows of that topic."""
