from datetime import timedelta

from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from campaigns import access, signals
from campaigns.live import broadcast
from campaigns.models import (
    Block,
    Campaign,
    Command,
    FeedEntry,
    Invite,
    Membership,
    Page,
    Reveal,
    User,
)
from campaigns.services import feed
from campaigns.services.commands import EVERYONE, GMS, Question, Write, writing
from rules.refusal import Refusal

INVITE_DAYS = (1, 7, 30)


def invite(gm: Membership, days: int = 7, once: str = "", *, seat: str = "") -> Invite:
    """`seat` is the key of an imported membership, for a link that one person uses to claim it."""
    if days not in INVITE_DAYS:
        raise Refusal("An invite lasts 1, 7 or 30 days.")
    with writing(gm, Command.Kind.INVITE, once, gm_only=True, to=GMS) as write:
        claimed = next((m for m in access.unclaimed(write.campaign) if m.key == seat), None)
        if seat and claimed is None:
            raise Refusal("That seat has been claimed.")
        expires = timezone.now() + timedelta(days=days)
        return write.campaign.invites.create(expires=expires, seat=claimed)


def revoke(gm: Membership, token: str, once: str = "") -> None:
    with writing(gm, Command.Kind.INVITE, once, gm_only=True, to=GMS) as write:
        write.campaign.invites.filter(token=token).update(revoked=True)


@transaction.atomic
def join(user: User, invitation: Invite) -> Membership:
    """Whoever has been here before gets their old seat back, with its characters and notes."""
    campaign = Campaign.objects.select_for_update().get(pk=invitation.campaign_id)
    if not Invite.objects.usable().filter(pk=invitation.pk).exists():
        raise Refusal("This invite has expired or was revoked.")
    present = campaign.members.filter(user=user).first()
    if present and not invitation.seat_id:
        return present
    former = campaign.members.filter(former_user=user).annotate(last=Max("commands__sequence"))
    earlier = list(former.order_by(F("last").asc(nulls_first=True)))
    if invitation.seat:
        was = invitation.seat.name
        member = _claim(campaign, user, invitation, present)
        news = "joins the table" if was == member.name else f"joins the table, in {was}’s seat"
    elif earlier:
        member, news = earlier.pop(), "is back at the table"
        member.user, member.former_user, member.has_left = user, None, False
        member.name = user.username
        member.save()
    else:
        member = campaign.members.create(user=user, name=user.username, role=Membership.Role.PLAYER)
        news = "joins the table"
    with writing(member, Command.Kind.JOIN, to=EVERYONE) as write:
        for other in [*earlier, present] if present else earlier:
            _merge(write, other, into=member)
        feed.announce(write, f"{member.name} {news}.", member.name)
    return member


def _merge(write: Write, old: Membership, *, into: Membership) -> None:
    """One person has had two seats. What was the old one's goes to the new; history stays."""
    into.scenes.add(*old.scenes.all())
    old.scenes.clear()
    old.followings.exclude(scene__in=into.followings.values("scene")).update(member=into)
    FeedEntry.objects.filter(confidant=old).update(confidant=into)
    FeedEntry.objects.filter(whisperer=old).update(whisperer=into)
    into.known_pages.add(*old.known_pages.all())
    into.known_blocks.add(*old.known_blocks.all())
    Page.objects.filter(owner=old).update(owner=into)
    Block.objects.filter(author=old).update(author=into)
    Reveal.objects.filter(member=old).update(member=into)
    signals.merging.send(Membership, write=write, old=old, into=into)


def set_role(gm: Membership, key: str, role: str, once: str = "") -> None:
    if role not in Membership.Role.values:
        raise Refusal("Someone is either a GM or a player.")
    with writing(gm, Command.Kind.ROLE, once, gm_only=True, to=EVERYONE) as write:
        member = _present(write, key)
        if role != Membership.Role.GM:
            _keep_a_gm(write, member)
            if member.is_gm:
                # They may tell of what only a GM is to know.
                member.notices.all().delete()
        member.role = role
        member.save(update_fields=["role"])
        feed.announce(write, f"{member.name} is now a {member.get_role_display()}.", member.name)
        broadcast.disconnect(member.user_id)


def remove(by: Membership, key: str, once: str = "", *, confirmed: bool = True) -> None:
    """A GM removes anyone; anyone can leave. Their characters and history stay."""
    leaving = key == by.key
    with writing(by, Command.Kind.REMOVE, once, gm_only=not leaving, to=EVERYONE) as write:
        member = _present(write, key)
        _keep_a_gm(write, member)
        if not confirmed:
            question = "Leave this campaign?" if leaving else f"Remove {member.name}?"
            lines = ["Characters, notes and history stay. A new invite gives the same seat back."]
            if not leaving and write.campaign.invites.usable().filter(seat=None).exists():
                lines.append("The invite links that are open now stop working.")
            raise Question(question, {"yes": "Leave" if leaving else "Remove"}, lines)
        _vacate(member)
        signals.left.send(Membership, write=write)
        if not leaving:
            # Otherwise the link that brought them in would bring them back.
            write.campaign.invites.filter(seat=None).update(revoked=True)
        feed.announce(write, f"{member.name} has left the table.", member.name)


def choose_view(member: Membership, *, advanced: bool) -> None:
    """A preference of the reader's, and no part of the campaign's history."""
    Membership.objects.filter(pk=member.pk).update(advanced_view=advanced)
    broadcast.send_to(member)


def _claim(
    campaign: Campaign, user: User, invitation: Invite, present: Membership | None
) -> Membership:
    if present and present.is_gm:
        raise Refusal("You have a seat in this campaign already. This link is for someone else.")
    if present:
        _vacate(present)
    seat = access.unclaimed(campaign).filter(pk__in=filter(None, [invitation.seat_id]))
    seat.update(user=user, name=user.username)
    campaign.invites.filter(seat=invitation.seat_id).update(revoked=True)
    return campaign.members.get(user=user)


def _vacate(member: Membership) -> None:
    broadcast.disconnect(member.user_id)
    member.notices.all().delete()
    member.user, member.former_user_id = None, member.user_id
    member.role, member.has_left = Membership.Role.PLAYER, True
    member.save(update_fields=["user", "former_user", "role", "has_left"])


def _present(write: Write, key: str) -> Membership:
    member = access.present(write.campaign).filter(key=key).first()
    if member is None:
        raise Refusal("They are no longer in this campaign.")
    return member


def _keep_a_gm(write: Write, member: Membership) -> None:
    gms = access.present(write.campaign).filter(role=Membership.Role.GM)
    if not gms.exclude(pk=member.pk).exists():
        raise Refusal("A campaign needs a GM. Make someone else one first.")
