"""One kiosk among several: its exchange with the central database, and the models approved there."""
