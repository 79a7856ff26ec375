"""The operator's console: a window and process of its own, over the kiosk's log and its site."""
