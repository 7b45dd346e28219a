"""What a person's name is made of. Correction and tagging share it."""
