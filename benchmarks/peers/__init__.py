"""What users would pick instead. These import nothing of the app."""
