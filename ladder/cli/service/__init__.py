"""The commands of whoever runs a site."""
