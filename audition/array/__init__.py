"""The microphone array: from its channels to one stream for each talker."""
