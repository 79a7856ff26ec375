"""The log's figures as one HTML file, which is also the console's dashboard."""
