"""The `web` source: a page in a hidden browser, on our clock."""
