"""Design checks under the technical standards of 15-8-6, and NR 151 beside the Chapter. All is advice."""
