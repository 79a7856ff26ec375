"""The exchange between a kiosk's log and the central database.

Each side numbers its changes, and the kiosk keeps a bookmark in both lists. A batch is one transaction, the bookmark
moves after it, and a batch that is repeated changes nothing. No clock takes part.
"""
