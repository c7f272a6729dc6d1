"""The data to train and measure on: fetching, reading, labels and splits."""
