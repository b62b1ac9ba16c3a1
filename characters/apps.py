from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate

from characters import triggers


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from characters.services import receivers, telling  # noqa: F401

        pre_migrate.connect(triggers.drop, sender=self)
        post_migrate.connect(triggers.install, sender=self)
