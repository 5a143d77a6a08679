"""Who may reach the server, and how a class shares it."""
