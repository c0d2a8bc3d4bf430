"""What happened in a conversation: its transcript, pictures of it, and scores."""
