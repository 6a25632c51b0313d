"""Commands: each is one change to the window's state, whether a click, a key or a test asks for it.

A change that stays within one part of the state, and cannot fail, is a method of that part.
"""
