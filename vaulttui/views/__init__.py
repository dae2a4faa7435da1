"""Build the rows, trees and wording that the front ends share. Nothing here changes a vault."""
