"""What keeps visitors in the window, and lets staff past it."""
