"""The house bots and the value model. No bot in the sandbox can read this folder."""
