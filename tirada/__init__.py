"""The site itself: settings, root URLs, ASGI and the command line."""
