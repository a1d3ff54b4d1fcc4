"""Does the simulation agree with the games that people have played?"""
