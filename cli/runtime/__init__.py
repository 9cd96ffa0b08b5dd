"""What every process needs: the wiring, start-up checks, serving and the terminal."""
