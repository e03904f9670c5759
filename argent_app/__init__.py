"""The desktop app. State is in `session` and the modules it uses; widgets only show it."""
