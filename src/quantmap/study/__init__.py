"""What the workflow's rules call: a study's checked settings, content keys, and publishing."""
