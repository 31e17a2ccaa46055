"""The bots that play only Vanguard."""
