"""What each tab holds, and every change to it. Nothing here knows the page."""
