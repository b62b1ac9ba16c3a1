from campaigns.models.accounts import User
from campaigns.models.campaign import Campaign, CatalogueEntry, Invite, Membership
from campaigns.models.clocks import Clock, ClockChange
from campaigns.models.history import Command, Ring
from campaigns.models.jobs import Job
from campaigns.models.journal import Block, Link, Marker, Page, PageName, PageVersion, Reveal
from campaigns.models.notices import Following, Letter, Notice, Webhook
from campaigns.models.scenes import Bookmark, FeedEntry, Pin, Scene
from campaigns.models.search import PageWord, PostWord
from campaigns.models.sessions import GameSession
from campaigns.models.vaults import Illustration, Origin

__all__ = [
    "Block",
    "Bookmark",
    "Campaign",
    "CatalogueEntry",
    "Clock",
    "ClockChange",
    "Command",
    "FeedEntry",
    "Following",
    "GameSession",
    "Illustration",
    "Invite",
    "Job",
    "Letter",
    "Link",
    "Marker",
    "Membership",
    "Notice",
    "Origin",
    "Page",
    "PageName",
    "PageVersion",
    "PageWord",
    "Pin",
    "PostWord",
    "Reveal",
    "Ring",
    "Scene",
    "User",
    "Webhook",
]
