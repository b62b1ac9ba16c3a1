"""Deleting an account. What its owner played stays with each table, under no name."""

from django.db import transaction
from django.db.models import QuerySet

from campaigns import access
from campaigns.files import uploads
from campaigns.keys import new_key
from campaigns.models import Block, Campaign, Job, Membership, Notice, User
from campaigns.services import campaigns, jobs, members
from rules.refusal import Refusal
from rules.words import listed

NAMELESS = Membership.NAMELESS


def run_alone(user: User) -> list[Campaign]:
    """The campaigns that have nobody else, and would go with the account."""
    others = Membership.objects.exclude(user=None).exclude(user=user).values("campaign")
    return list(Campaign.objects.filter(members__user=user).exclude(pk__in=others))


def delete_account(user: User, *, hand_over: bool = False) -> None:
    """With `hand_over`, a campaign that would lose its only GM gets one of its players instead."""
    for job in _delete(user, hand_over=hand_over):
        jobs.remove(job)


@transaction.atomic
def _delete(user: User, *, hand_over: bool) -> list[Job]:
    # Locked in one order, so that two deletions cannot wait for each other.
    list(Campaign.objects.select_for_update(of=["self"]).filter(members__user=user).order_by("pk"))
    condemned = [campaigns.condemn(campaign) for campaign in run_alone(user)]
    seats = list(user.memberships.select_related("campaign"))
    orphaned = [seat for seat in seats if not _others(seat).filter(role=Membership.Role.GM)]
    if orphaned and not hand_over:
        names = listed(seat.campaign.name for seat in orphaned)
        raise Refusal(
            f"You are the only GM of {names}. Make someone else one, or delete it, first."
        )
    for seat in orphaned:
        members.set_role(seat, _others(seat).earliest("name").key, Membership.Role.GM)
    for seat in seats:
        Membership.objects.filter(pk=seat.pk).update(name=NAMELESS)
        members.remove(seat, seat.key)
    for seat in Membership.objects.filter(former_user=user).select_related("campaign"):
        Membership.objects.filter(pk=seat.pk).update(name=NAMELESS)
        Campaign.objects.filter(pk=seat.campaign_id).update(stamp=new_key())
        seat.notices.all().delete()
        Notice.objects.filter(entry__command__author=seat).delete()
        Block.objects.filter(author=seat, shared=False).delete()
        for page in seat.campaign.pages.filter(owner=seat, shared=False):
            uploads.remove_on_commit(page.picture.name)
            page.delete()
        for character in seat.campaign.characters.filter(private_notes__has_key=seat.key):
            del character.private_notes[seat.key]
            character.save(update_fields=["private_notes"])
    user.delete()
    return condemned


def _others(seat: Membership) -> QuerySet[Membership]:
    return access.present(seat.campaign).exclude(pk=seat.pk)
