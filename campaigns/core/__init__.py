"""What every feature stands on: the `Viewer`, what a viewer may see, the lock and live updates."""
