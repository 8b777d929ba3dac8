"""What every part uses: the error that users read, and the base of all settings."""
