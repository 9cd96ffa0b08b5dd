"""The console in real Chromium, on one running system that holds the demo."""
