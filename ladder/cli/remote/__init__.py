"""The commands that talk to a site, through its REST API."""
