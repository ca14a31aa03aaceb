"""The fictional community that `roost up --demo` shows."""
