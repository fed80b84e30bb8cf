"""Where bots are measured: seeded games with rotating seats, and honest intervals."""
