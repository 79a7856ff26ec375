"""Everything that is particular to English: its words, its numbers and what the kiosk says in it."""
