from django.db import models
from django.db.models import Q
from django.urls import reverse

from campaigns.keys import key_field
from campaigns.models.campaign import Campaign, Membership
from campaigns.models.history import Command


class Scene(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scenes")
    key = key_field()
    title = models.CharField(max_length=80)
    description = models.TextField(blank=True)
    cast = models.ManyToManyField(Membership, blank=True, related_name="scenes")
    cast_only = models.BooleanField(default=False)
    concluded = models.BooleanField(default=False)
    # The one that a campaign starts with, which is always open to all.
    is_table = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="one_scene_a_key"),
            models.UniqueConstraint(
                fields=["campaign"], condition=Q(is_table=True), name="one_table"
            ),
            models.CheckConstraint(
                condition=Q(is_table=False) | Q(cast_only=False, concluded=False),
                name="the_table_is_open",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("scene", args=[self.campaign_id, self.key])


class FeedEntry(models.Model):
    """What people read. Ids follow the order of play, since each write locks its campaign."""

    class Audience(models.TextChoices):
        TABLE = "table", "everyone"
        PRIVATE = "private", "one or two players, and the GM"
        GM = "gm", "only the GM"

    class Voice(models.TextChoices):
        CHARACTER = "character", "in character"
        NARRATOR = "narrator", "narrator"
        PLAYER = "player", "out of character"

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="entries", db_index=False)
    command = models.OneToOneField(Command, models.CASCADE, related_name="feed_entry")
    # The key of the encounter whose turn log this is part of.
    thread = models.CharField(max_length=24, blank=True)
    audience = models.CharField(max_length=10, choices=Audience)
    confidant = models.ForeignKey(
        Membership, models.RESTRICT, null=True, blank=True, related_name="+"
    )
    # The other end of a whisper.
    whisperer = models.ForeignKey(
        Membership, models.RESTRICT, null=True, blank=True, related_name="+"
    )
    # Set for a post, and only for one.
    voice = models.CharField(max_length=10, choices=Voice, blank=True)
    speaker = models.CharField(max_length=60, blank=True)
    # The key of the character who spoke. Posts of version 0.1 have only the name.
    character = models.CharField(max_length=24, blank=True, default="")
    # The page of the person as whom a GM spoke, and their face or a foe's as it was then.
    person = models.ForeignKey("Page", models.SET_NULL, null=True, blank=True, related_name="+")
    portrait = models.FileField(blank=True, default="")
    icon = models.CharField(max_length=30, blank=True, default="")
    text = models.TextField(blank=True)
    picture = models.FileField(blank=True, default="")
    picture_description = models.CharField(max_length=300, blank=True, default="")
    picture_width = models.PositiveSmallIntegerField(default=0)
    picture_height = models.PositiveSmallIntegerField(default=0)
    # The post that it quotes, whose words are looked up for each reader, and the part that was
    # chosen, which is shown only while that post still has it.
    quoted = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    excerpt = models.TextField(blank=True, default="")
    edited = models.DateTimeField(null=True, blank=True)
    earlier_texts = models.JSONField(default=list, blank=True)
    # What the log's search looks in, folded. It holds nothing that a reader may not see.
    words = models.TextField(blank=True)
    events = models.JSONField(null=True, blank=True)
    # The players' copy is fixed when it is written, and is all that they are ever sent.
    public_events = models.JSONField(null=True, blank=True)
    # The page that was revealed or shown. Its title is looked up for each reader, and not stored.
    page = models.ForeignKey("Page", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name_plural = "feed entries"
        indexes = [
            models.Index(fields=["scene", "-id"], name="feed_newest_first"),
            models.Index(fields=["scene", "thread", "-id"], name="thread_newest_first"),
            models.Index(
                fields=["scene", "-id"], condition=~Q(voice=""), name="posts_newest_first"
            ),
        ]

    def __str__(self) -> str:
        return f"Entry in {self.scene}"


class Bookmark(models.Model):
    """How far someone has read a scene."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="bookmarks")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="bookmarks")
    entry = models.ForeignKey(FeedEntry, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "scene"], name="one_bookmark")]

    def __str__(self) -> str:
        return f"{self.member} in {self.scene}"


class Pin(models.Model):
    """A page that the GM has pinned to a scene. If it is shared, the scene's readers can open it.

    Its title, text and picture are a copy of the page's, less any secrets.
    """

    page = models.ForeignKey("Page", models.CASCADE, null=True, blank=True, related_name="pins")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="pins")
    key = key_field()
    title = models.CharField(max_length=80)
    text = models.TextField(blank=True)
    picture = models.FileField(blank=True)
    shared = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["scene", "key"], name="one_pin_a_key")]

    def __str__(self) -> str:
        return self.title

    @property
    def picture_stamp(self) -> str:
        """Changes with the picture, so that a browser fetches the new one."""
        return (self.picture.name or "").rpartition("/")[2]
