"""Measurements that write pages of the manual. They are not installed with the package."""
