"""Edge matching: square tiles whose sides must match where they meet."""
