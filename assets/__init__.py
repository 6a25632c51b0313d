"""The icon, and policies trained by make_policies.py."""
