"""What crosses bots, matches and accounts: upload and check, benching, and erasing."""
