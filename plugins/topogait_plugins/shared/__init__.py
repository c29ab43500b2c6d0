"""What several stages share. A stage imports from here, and never from another stage."""
