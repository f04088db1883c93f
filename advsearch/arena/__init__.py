"""Players, and the games, matches and tournaments between them."""
