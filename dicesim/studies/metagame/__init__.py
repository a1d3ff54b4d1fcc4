"""What will people pick?"""
