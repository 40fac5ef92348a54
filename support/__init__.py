"""What every other folder needs: errors, files, names with options, progress."""
