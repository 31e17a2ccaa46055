"""The pages that draw on many apps: home, a bot, a user and the manual."""
