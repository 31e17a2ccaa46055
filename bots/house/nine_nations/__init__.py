"""The bots that play only Nine Nations."""
