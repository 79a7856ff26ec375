"""What keeps a kiosk going with nobody there, and tells somebody when it cannot."""
