"""Which card, face, ability or unit is too strong, or dead?"""
