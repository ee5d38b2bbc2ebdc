"""Every Qt widget."""
