"""The copy that a site keeps of each version of an added game, and changes of rules."""
