"""What a rule system provides. The apps know systems only through these classes."""
