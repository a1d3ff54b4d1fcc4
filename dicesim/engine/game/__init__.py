"""What a game is: a designer's definition, how it is loaded, and the contract that it meets."""
