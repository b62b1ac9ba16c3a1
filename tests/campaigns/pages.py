"""Reading a page as a browser would."""

from html import unescape
from html.parser import HTMLParser

from django.utils.html import strip_tags


class _Tags(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found = []

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


def tags(response):
    """Each opening tag and its attributes, in order."""
    parser = _Tags()
    parser.feed(response.text)
    return parser.found


def words(response):
    return " ".join(unescape(strip_tags(response.text)).split())


def form_values(response):
    """What the first form of the page's content would send, if nobody touched it."""
    found = tags(response)
    names = [tag for tag, _ in found]
    values, select = {}, ""
    for tag, attrs in found[names.index("form", names.index("main")) + 1 :]:
        if tag == "form":
            break
        if tag == "select":
            select = attrs["name"]
        elif tag == "option" and (select not in values or "selected" in attrs):
            values[select] = attrs["value"]
        elif "name" not in attrs or (attrs.get("type") == "radio" and "checked" not in attrs):
            continue
        elif tag == "input" and attrs.get("type") != "checkbox":
            values[attrs["name"]] = attrs.get("value", "")
        elif tag == "input" and "checked" in attrs:
            values.setdefault(attrs["name"], []).append(attrs.get("value", "on"))
    return values


def submit(client, url, **changes):
    return client.post(url, form_values(client.get(url)) | changes)


def complaints(response):
    """What a refused form says is wrong."""
    assert response.status_code == 200
    assert 'class="error"' in response.text
    return " ".join(text for errors in response.context["form"].errors.values() for text in errors)
