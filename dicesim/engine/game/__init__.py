"""What a game is: a designer's definition, and the contract that it meets."""
