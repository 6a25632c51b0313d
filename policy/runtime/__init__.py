"""How the work is run: threads, memory, saved state and users' code. It knows no learning."""
