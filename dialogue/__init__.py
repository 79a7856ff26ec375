"""Words in, `Reply` out: the dialogue manager and the site content that it speaks from."""
