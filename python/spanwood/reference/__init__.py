"""The methods in plain Python: the oracle of the tests, and the baseline for speed."""
