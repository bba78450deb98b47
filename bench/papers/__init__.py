"""The experiments of the ACMST and grey spectral papers."""
