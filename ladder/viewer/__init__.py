"""The replay viewer: its data, its page parts and its drawings."""
