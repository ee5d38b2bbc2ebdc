"""Starts Pixel Pupil from a checkout; the installed `pixelpupil` command does the same."""

from app.launch import main

if __name__ == "__main__":
    main()
