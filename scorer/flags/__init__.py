"""Why a person must read an answer, however sure its score: gamed, off the subject, watched."""
