"""How often ContactCut and its peers find the true clusters."""
