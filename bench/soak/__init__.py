"""A term on a real site whose parts are killed at random. Nothing may be lost or doubled."""
