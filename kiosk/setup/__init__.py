"""What an installer does once: choose the settings, fetch the models, and have the kiosk start at power-on."""
