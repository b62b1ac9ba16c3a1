import re

import pytest
from django.utils.html import escape, strip_tags

from campaigns.models import Webhook
from campaigns.services import scenes
from campaigns.web import markdown, talk
from tests.cast import client_for, say
from tests.journal.writing import write

TABLE = "|a|b|c|\n|-|-|-|\n"


def drawn(text):
    return re.sub(r' rel="[^"]*"|\n', "", talk.render(text))


@pytest.mark.parametrize(
    "text",
    [
        *("[OOC]: brb", "[Stamina]: 3/5", "[Stamina](3/5)", "Dr.Crow is ok.so www.hm"),
        *("#1 fan", "#", "# of arrows: 3", "1986. A year", "12.", "+ 2 to hit", "-", "* grins *"),
        *("<grins>", "<ooc:brb>", "2*3*4", "2d6*10 or (1+2)*3", ">_> who, me? <_<", "^_^ so ^_^"),
        *(">9000", "¯\\_(ツ)_/¯", "~~~", "&copy;", "this || that", "||||", "[a](javascript:x)"),
    ],
)
def test_it_stays_as_typed(text):
    assert drawn(text) == f"<p>{escape(text)}</p>"
    assert talk.plain(text) == text


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("*a*\n**b**", "<p><em>a</em><br><strong>b</strong></p>"),
        ("a\n\n    b *c*", "<p>a</p><p>b <em>c</em></p>"),
        ("a\n---\nb\n===", "<p>a</p><hr><p>b<br>===</p>"),
        ("# Night", "<p><strong>Night</strong></p>"),
        ("> a\nb", "<blockquote><p>a</p></blockquote><p>b</p>"),
        ("3. a\n7. b\nc", '<ol start="3"><li>a</li><li value="7">b</li></ol><p>c</p>'),
        ("```a b\nc\n```", "<pre><code>a bc</code></pre>"),
        ("`||a||`\n```\n||b||\n```", "<p><code>||a||</code></p><pre><code>||b||</code></pre>"),
        (r"\||a\|| \[spoiler]", "<p>||a|| [spoiler]</p>"),
        ("(https://a.org/b_c_).", '<p>(<a href="https://a.org/b_c_">https://a.org/b_c_</a>).</p>'),
        ("www.a.org/b, c", '<p><a href="https://www.a.org/b">www.a.org/b</a>, c</p>'),
    ],
)
def test_marks(text, html):
    assert drawn(text) == html


def test_a_table_keeps_its_empty_cells_and_ends_at_a_plain_line():
    html = drawn(f"{TABLE}|1||3|\n|4||6|\nAfter")
    assert (html.count("<td></td>"), "spoiler" in html) == (2, False)
    assert html.endswith("</table></div><p>After</p>")


@pytest.mark.parametrize("line", ["||xyzzy did it||", "It was ||xyzzy||"])
def test_a_spoiler_straight_under_a_table_is_no_row(line):
    assert "xyzzy" not in talk.plain(f"|a|b|c|d|\n|-|-|-|-|\n|1|2|3|4|\n{line}")


def test_a_page_is_still_a_document():
    html = markdown.render("Title\n---\n\n    code\n\n[a][b]\n\n[b]: https://a.org", headings=True)
    assert re.findall(r"<(h2|pre|a)\b", html) == ["h2", "pre", "a"]


@pytest.mark.parametrize(
    "text",
    [
        "a ||xyzzy|| z",
        "a >!xyzzy!< z",
        "*a ||b* xyzzy|| z",
        "a ||xyzzy||||xyzzy|| z",
        "a [SPOILER]xyzzy[/Spoiler] z",
        "a [spoiler=<b>End]xyzzy\n\n- xyzzy[/spoiler] z",
        "a [spoiler]b [spoiler]c[/spoiler] xyzzy[/spoiler] z",
        "a z [spoiler]never closed\n\nxyzzy",
        "a ||b\n\nxyzzy|| z",
        "> a ||b\n> xyzzy||\n\nz",
        f"{TABLE}| ||xyzzy|| |2|z|",
        f"{TABLE}|1||3|\n||xyzzy|| z",
        f"a\n||\n{TABLE}|xyzzy||3|\n||\nz",
        f"a\n[spoiler]\n{TABLE}|xyzzy|2|3|\n[/spoiler]\nz",
        "a https://a.org/||xyzzy|| z",
        "a ||xyzzy|| z" + "[" * 19_000,
    ],
    ids=lambda text: text[:40],
)
def test_a_spoiler_is_hidden_and_the_words_around_it_are_not(text):
    html = talk.render(text)
    closed = re.sub(r'(?s)<details.*</details>|<span class="spoiler">.*</span></span>', "", html)
    assert "xyzzy" in html
    assert "<b>" not in html
    for shown in (strip_tags(closed), talk.plain(text)):
        assert ("xyzzy" in shown, "a" in shown, "z" in shown) == (False, True, True)


def test_plain_words():
    text = "**Go** to [[Vera|her]], ||now||.\n\n1. [Map](https://a.org/m)\n2. ![[lair.png]]"
    assert talk.plain(text) == "Go to her, (spoiler).\n1. Map\n2. (a picture)"
    assert "Map (https://a.org/m)" in talk.plain(text, addresses=True)
    assert "Vera" not in talk.plain(text + "[" * 19_000)


def test_a_spoiler_is_not_in_search_home_or_the_webhook(cast):
    Webhook.objects.create(campaign=cast.campaign, url="http://unused.invalid/", sends_log=True)
    say(cast.owner, "The traitor is ||Xyzzy||.", scenes.save(cast.gm, None, "Inn"))
    sam = client_for(cast.other)
    for page in (sam.get(cast.url("table")), sam.get(cast.url("search"), {"q": "traitor"})):
        assert ("is (spoiler)." in page.text, "Xyzzy" in page.text) == (True, False)
    assert "traitor" not in sam.get(cast.url("search"), {"q": "xyzzy"}).text
    assert cast.campaign.letters.get().text == "Robin: The traitor is (spoiler)."


def test_a_link_to_a_page_works_in_an_indented_paragraph(cast):
    page = write(cast.owner, "Inn")
    key = say(cast.owner, "So.\n\n    To the [[Inn]].")
    html = client_for(cast.owner).get(cast.url("log-entry", key)).text
    assert f'<a href="{page.get_absolute_url()}">Inn</a>' in html
