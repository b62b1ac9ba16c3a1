"""Posts with what can come with them."""

from io import BytesIO

from campaigns.services import attachments
from tests.cast import picture_file, say


def post_picture(member, scene=None, text="Look.", **post):
    upload = BytesIO(picture_file((30, 20)))
    with attachments.received(member, {"description": "A white field"}, upload) as attached:
        return say(member, text, scene, attached=attached, **post)
