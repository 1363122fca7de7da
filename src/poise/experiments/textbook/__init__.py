"""The figures of Sutton and Barto (2018), with a file for each part of the book."""
