"""Exact spanning trees of points, matrices and graphs."""
