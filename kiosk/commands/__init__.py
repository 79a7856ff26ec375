"""One module for each `kiosk` command. Each imports its heavy parts only when it runs."""
