"""The levels at which a spanning tree can be cut, and rules for choosing one."""

from spanwood.thresholds._functions import choose, levels
from spanwood.thresholds._levels import RULES

__all__ = ["RULES", "choose", "levels"]
