import unicodedata
from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

_TAKEN = "Someone has that name already."


def folded(name: str) -> str:
    """Done here, since SQLite knows the cases of ASCII alone."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


class UserManager(auth.UserManager["User"]):
    def named(self, name: str) -> "models.QuerySet[User]":
        """Phones capitalise names as they please, so case is ignored."""
        return self.filter(folded_name=folded(name))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(auth.AbstractUser):
    username = models.CharField(
        "name",
        max_length=40,
        unique=True,
        validators=[
            RegexValidator(
                r"^[\w.@+'’-]+( [\w.@+'’-]+)*\Z",
                "Use letters, digits, single spaces and . @ + - _ ' only.",
            )
        ],
        error_messages={"unique": _TAKEN},
    )
    first_name = last_name = None  # type: ignore[assignment]
    folded_name = models.CharField(max_length=160, unique=True, editable=False)
    discord_id = models.CharField(
        "Discord user ID",
        max_length=20,
        blank=True,
        default="",
        validators=[
            RegexValidator(
                r"^[0-9]{17,20}\Z", "That is not an ID, which is a number of 17 to 20 digits."
            )
        ],
    )
    is_demo = models.BooleanField(default=False, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        verbose_name = "account"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name = folded(self.username)
        super().save(*args, **kwargs)

    def clean(self) -> None:
        super().clean()
        if User.objects.named(self.username).exclude(pk=self.pk).exists():
            raise ValidationError({"username": _TAKEN})

    def get_full_name(self) -> str:
        return self.username

    def get_short_name(self) -> str:
        return self.username
