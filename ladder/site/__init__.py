"""The pages that draw on many apps: home, the class table and the manual."""
