"""The house bot `master`. This folder is its bundle, and the analyst shares its judges."""
