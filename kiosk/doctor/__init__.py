"""`kiosk doctor`: looks for what would stop or spoil the kiosk, and says how to mend it."""
