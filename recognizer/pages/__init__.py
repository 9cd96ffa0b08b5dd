"""Printed pages: finds the text on a PDF page or a scan, and rebuilds the sheet that was printed."""
