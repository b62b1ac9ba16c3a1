"""What a higher app must know of. One with a `write` is sent inside it, and may be refused."""

from django.dispatch import Signal

concluding = Signal()
"""With `write`, whose scene it is."""

handed_over = Signal()
"""With `write` and the `character`, who has a new player."""

left = Signal()
"""With `write`, in which a member has left."""

recast = Signal()
"""With `write` and the `scene`, whose cast has been saved."""

merging = Signal()
"""With `write`, and the `old` seat of someone who now sits in the seat `into`."""

sheet_changed = Signal()
"""With `write` and the `character`, whose sheet has been saved, and its data from `before`."""

options_changed = Signal()
"""With `write`, and the game as it `was` before."""

removing_entry = Signal()
"""With `write`, and the `kind` and `key` of a catalogue entry."""

releasing_picture = Signal()
"""With `write` and `name`: a foe's picture is about to go. A receiver returns True to keep it."""

page_changed = Signal()
"""With `write` and the journal's `page`, or a note on it, which has been saved."""

clock_changed = Signal()
"""With `write` and the `clock`, which has been filled, emptied or edited."""

posted = Signal()
"""With `write` and the feed's new `entry`, which has the write's post."""

post_edited = Signal()
"""With `write` and the `entry`, whose words have been changed or removed."""

speaking = Signal()
"""With `write` and a post's unsaved `entry`, to which a receiver may give a foe's face."""

drawing_posts = Signal()
"""With the `member` who reads them. A receiver returns the `Likeness` of each player character."""
