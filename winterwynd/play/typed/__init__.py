"""What is typed in a post besides its words: who hears it, rolls, and actions."""
