"""ACMST's measures of density and contact, for use on their own."""

from spanwood.density._measures import contact_degree, point_density

__all__ = ["contact_degree", "point_density"]
