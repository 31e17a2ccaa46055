"""What runs in a bot's own process. Nothing here is trusted once the bot's code has loaded."""
