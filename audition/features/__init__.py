"""From samples to the frames that the trigger, the rejector and the first pass read."""
