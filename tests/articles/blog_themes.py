"""Small blogs in the markup of widely used themes, with made-up posts."""

import random
from dataclasses import dataclass
from datetime import date, timedelta

from leadscrawl.html.document import Document

WORDS = """harbour lantern meadow copper window orchard ladder winter basket engine pebble market
thread river candle saddle garden letter bridge kettle forest ribbon hammer valley the a with over
under carries follows mends paints finds and near old quiet bright"""
AUTHORS = ("Ada Lindqvist", "Tomas de Vries", "marta")
READERS = ("Jo Park", "wanderer", "Priya N", "Sam")
FRENCH_MONTHS = (
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
)


@dataclass
class Reply:
    number: int
    author: str
    day: date
    text: str


@dataclass
class Post:
    number: int
    title: str
    day: date
    author: str
    paragraphs: list[str]
    replies: list[Reply]

    @property
    def html(self):
        return "".join(f"<p>{paragraph}</p>" for paragraph in self.paragraphs)

    def each(self, render):
        return "".join(map(render, self.replies))


def sentence(draw, length):
    return " ".join(draw.choices(WORDS.split(), k=length)).capitalize() + "."


def paragraph(draw):
    return " ".join(sentence(draw, draw.randint(9, 16)) for _ in range(3))


def post(number, paragraphs=None):
    draw = random.Random(number)
    day = date(2014, 1, 3) + timedelta(days=17 * number)
    replies = [
        Reply(100 * number + n, READERS[n], day + timedelta(days=n + 1), sentence(draw, 4 + 14 * n))
        for n in range(number % 4)
    ]
    texts = [paragraph(draw) for _ in range(paragraphs or 2 + number % 4)]
    return Post(number, sentence(draw, 5)[:-1], day, AUTHORS[number % 3], texts, replies)


def english(day):
    return f"{day:%B} {day.day}, {day.year}"


def french(day):
    return f"{day.day} {FRENCH_MONTHS.split()[day.month - 1]} {day.year}"


RECENT = "".join(
    f'<li><a href="/p/{p.number}">{p.title}</a> {english(p.day)}</li>' for p in (post(1), post(2))
)
SIDEBAR = f"""<div id="sidebar"><h2>About</h2><p>{paragraph(random.Random("about"))}</p>
<h2>Recent posts</h2><ul>{RECENT}</ul>
</div><div id="footer">© 2021 Field Notes. Powered by Inkwell. Theme by Ola Berg.</div>"""


def kubrick(p):
    comments = p.each(
        lambda r: (
            f"""<li class="{"alt" * (r.number % 2)}" id="comment-{r.number}">
        <cite>{r.author}</cite> Says:<br><small class="commentmetadata">
        <a href="#comment-{r.number}">{english(r.day)} at 3:05 pm</a></small><p>{r.text}</p></li>"""
        )
    )
    return f"""<title>Field Notes » Blog Archive » {p.title}</title><div id="page">
    <div id="header"><h1><a href="/">Field Notes</a></h1></div><div id="content" class="widecolumn">
    <div class="navigation"><a href="/p/0">« {post(p.number + 1).title}</a></div>
    <div class="post" id="post-{p.number}"><h2>{p.title}</h2><div class="entry">{p.html}
    <p class="postmetadata alt"><small>This entry was posted by {p.author} on {p.day:%A},
    {english(p.day)} at 9:14 am and is filed under <a href="/c/walks">Walks</a>. You can follow any
    responses to this entry through the <a href="/feed">RSS 2.0</a> feed. You can
    <a href="#respond">leave a response</a>, or <a href="/tb">trackback</a> from your own site.
    </small></p></div></div><h3 id="comments">{len(p.replies)} Responses to “{p.title}”</h3>
    <ol class="commentlist">{comments}</ol><h3 id="respond">Leave a Reply</h3></div>
    {SIDEBAR}</div>"""


def wordpress_classic(p):
    comments = p.each(
        lambda r: (
            f"""<li id="comment-{r.number}"><p>{r.text}</p><p><cite>Comment by {r.author} —
        {english(r.day)} @ <a href="#comment-{r.number}">3:05 pm</a></cite></p></li>"""
        )
    )
    return f"""<title>Field Notes » {p.title}</title><div id="rap">
    <h1 id="header"><a href="/">Field Notes</a></h1><div id="content"><h2>{english(p.day)}</h2>
    <div class="post"><h3 class="storytitle"><a href="/p/{p.number}">{p.title}</a></h3>
    <div class="meta">Filed under: <a href="/c/walks">Walks</a> — {p.author} @ 9:14 am</div>
    <div class="storycontent">{p.html}</div></div><h2 id="comments">{len(p.replies)} Comments</h2>
    <ol id="commentlist">{comments}</ol></div>{SIDEBAR}</div>"""


def wordpress_blocks(p):
    comments = p.each(
        lambda r: (
            f"""<li id="comment-{r.number}" class="comment even depth-1">
        <div class="wp-block-group"><div class="wp-block-comment-date">
        <time datetime="{r.day}T15:05:00+01:00"><a href="#c">{english(r.day)}</a></time></div>
        <div class="wp-block-comment-author-name">{r.author}</div>
        <div class="wp-block-comment-content"><p>{r.text}</p></div>
        <div class="wp-block-comment-reply-link"><a href="#respond">Reply</a></div></div></li>"""
        )
    )
    return f"""<title>{p.title} – Field Notes</title><div class="wp-site-blocks"><header>
    <p class="wp-block-site-title"><a href="/">Field Notes</a></p></header><main>
    <h1 class="wp-block-post-title">{p.title}</h1><div class="wp-block-group">
    <div class="wp-block-post-date"><time datetime="{p.day}T09:14:00+01:00">{english(p.day)}</time>
    </div><p>—</p><p>by</p><div class="wp-block-post-author-name">{p.author}</div></div>
    <div class="entry-content wp-block-post-content">{p.html}<div class="sharedaddy">
    <h3>Share this:</h3><a href="/s">Mastodon</a></div></div><div class="wp-block-comments">
    <ol class="wp-block-comment-template">{comments}<li id="comment-9" class="pingback">
    <div class="wp-block-comment-content">[…] {p.title} […]</div></li></ol></div></main></div>"""


def _blogger(p, comments):
    return f"""<title>Field Notes: {p.title}</title><div class="widget Header">
    <h1 class="title"><a href="/">Field Notes</a></h1></div><div class="widget Blog" id="Blog1">
    <div class="date-outer"><h2 class="date-header"><span>{p.day:%A}, {english(p.day)}</span></h2>
    <div class="date-posts"><div class="post-outer"><div class="post hentry">
    <h3 class="post-title entry-title">{p.title}</h3>
    <div class="post-body entry-content" id="post-body-{p.number}77">{"<br><br>".join(p.paragraphs)}
    </div><div class="post-footer"><span class="post-author vcard">Posted by
    <span class="fn">{p.author}</span></span> <span class="post-timestamp">at 9:14 AM</span></div>
    </div><div class="comments" id="comments"><h4>{len(p.replies)} comments:</h4>{comments}
    <p class="comment-footer"><a href="/c">Post a Comment</a></p></div></div></div></div></div>
    {SIDEBAR}"""


def blogger_classic(p):
    comments = p.each(
        lambda r: (
            f"""<dt class="comment-author" id="c{r.number}"><a name="c{r.number}"></a>
        <a href="https://profiles.example/1">{r.author}</a> said...</dt>
        <dd class="comment-body"><p>{r.text}</p></dd><dd class="comment-footer">
        <span class="comment-timestamp"><a href="#c">{english(r.day)} at 3:05 PM</a></span></dd>"""
        )
    )
    return _blogger(p, f'<dl id="comments-block">{comments}</dl>')


def blogger_threaded(p):
    thread = ""
    for r in reversed(p.replies):
        answers = f"""<div class="comment-replies"><div class="comment-thread inline-thread">
        <span class="thread-count"><a>Replies</a></span><ol>{thread}</ol>
        <div class="continue"><a class="comment-reply">Reply</a></div></div></div>"""
        thread = f"""<li class="comment" id="c{r.number}"><div class="comment-block">
        <div class="comment-header"><cite class="user">{r.author}</cite><span class="datetime">
        <a href="#c">{english(r.day)} at 3:05 PM</a></span></div>
        <p class="comment-content">{r.text}</p><span class="comment-actions"><a>Reply</a>
        <a href="/d">Delete</a></span></div>{answers if thread else ""}</li>"""
    return _blogger(p, f'<div class="comments-content"><ol id="top-ra">{thread}</ol></div>')


def drupal_6(p):
    comments = p.each(
        lambda r: (
            f"""<a id="comment-{r.number}"></a><div class="comment comment-published">
        <div class="clear-block"><span class="submitted">{r.day:%a, %m/%d/%Y} - 15:05 —
        {r.author} (not verified)</span><h3><a href="#c">{r.text[:12]}</a></h3>
        <div class="content"><p>{r.text}</p></div></div>
        <div class="links"><ul><li class="reply"><a href="/r">reply</a></li></ul></div></div>"""
        )
    )
    return f"""<title>{p.title} | Field Notes</title><div id="logo-floater"><h1><a href="/">Field
    Notes</a></h1></div><div id="center"><h2>{p.title}</h2><div id="node-{p.number}" class="node">
    <span class="submitted">{p.day:%a, %m/%d/%Y} - 09:14 — {p.author}</span>
    <div class="content clear-block">{p.html}</div><div class="links"><a href="/r">Add new comment
    </a></div></div><div id="comments">{comments}</div></div>{SIDEBAR}"""


def drupal_7(p):
    comments = p.each(
        lambda r: (
            f"""<a id="comment-{r.number}"></a><div class="comment clearfix">
        <div class="attribution"><div class="submitted"><p class="commenter-name">
        <span class="username">{r.author}</span></p><p class="comment-time">{r.day:%d.%m.%Y} - 15:05
        </p></div></div>
        <div class="comment-text"><h3><a href="#c" class="permalink">{r.text[:12]}</a>
        </h3><div class="content"><div class="field field-name-comment-body field-label-hidden">
        <div class="field-items"><p>{r.text}</p></div></div></div>
        <ul class="links inline"><li><a href="/r">Antworten</a></li></ul></div></div>"""
        )
    )
    return f"""<title>{p.title} | Field Notes</title><div id="content">
    <h1 class="title" id="page-title">{p.title}</h1><div id="node-{p.number}" class="node">
    <div class="meta submitted">Gespeichert von <span class="username">{p.author}</span> am
    {p.day:%d.%m.%Y} - 09:14</div><div class="content clearfix">
    <div class="field field-name-body field-type-text-with-summary field-label-hidden">
    <div class="field-items"><div class="field-item even">{p.html}</div></div></div>
    <div class="field field-name-field-tags"><a href="/t">Wandern</a></div></div>
    <div id="comments" class="comment-wrapper"><h2 class="title">Kommentare</h2>{comments}</div>
    </div></div>{SIDEBAR}"""


def dotclear(p):
    comments = p.each(
        lambda r: (
            f"""<dt id="c{r.number}" class="odd"><a href="#c" class="comment-number">1.</a>
        Le lundi {french(r.day)}, 15:05 par {r.author}</dt><dd class="odd"><p>{r.text}</p></dd>"""
        )
    )
    rest = "".join(f"<p>{text}</p>" for text in p.paragraphs[1:])
    return f"""<title>{p.title} - Field Notes</title><div id="top"><h1><span><a href="/">Field
    Notes</a></span></h1></div><div id="content"><div id="p{p.number}" class="post">
    <h2 class="post-title">{p.title}</h2><p class="post-info">Par {p.author} le mardi
    {french(p.day)}, 09:14 - <a href="/c">Balades</a> - <a href="/p">Lien permanent</a></p>
    <div class="post-excerpt"><p>{p.paragraphs[0]}</p></div><div class="post-content">{rest}</div>
    </div><div id="comments"><h3>Commentaires</h3><dl>{comments}</dl></div></div>{SIDEBAR}"""


def typepad(p):
    comments = p.each(
        lambda r: (
            f"""<div class="comment comment-odd" id="comment-6a00d{r.number}f">
        <div class="comment-content"><p>{r.text}</p></div><p class="comment-footer">Posted by:
        <a href="https://reader.example/">{r.author}</a> | <a href="#c">{english(r.day)} at 03:05 PM
        </a></p></div>"""
        )
    )
    return f"""<title>{p.title} - Field Notes</title><h1 id="banner-header"><a href="/">Field Notes
    </a></h1><div id="alpha-inner"><h2 class="date-header">{english(p.day)}</h2>
    <div class="entry-author-someone entry-type-post entry"><h3 class="entry-header">{p.title}</h3>
    <div class="entry-content"><div class="entry-body"><p>{p.paragraphs[0]}</p></div>
    <div class="entry-more">{"".join(f"<p>{text}</p>" for text in p.paragraphs[1:])}</div></div>
    <div class="entry-footer"><p>Posted by {p.author} at 09:14 AM | <a href="/p">Permalink</a></p>
    </div></div><div class="comments" id="all-comments"><div class="comments-content">{comments}
    </div></div></div>{SIDEBAR}"""


def handmade(p):
    comments = p.each(
        lambda r: f"<div><b>{r.author}</b> wrote on {r.day}:<br><div>{r.text}</div></div>"
    )
    return f"""<title>{p.title}</title><table><tr><td><a href="/">Home</a><br><a href="/a">Archive
    </a></td><td><h2>{p.title}</h2><i>By {p.author}, {p.day.day} {p.day:%b %Y}</i>
    <div>{p.html}</div><div><h3>{len(p.replies)} comments</h3>{comments}</div></td></tr></table>"""


def hugo(p):
    return f"""<title>{p.title} | Field Notes</title><header><nav><a href="/">Field Notes</a></nav>
    </header><main><article class="post-single"><header class="post-header">
    <h1 class="post-title">{p.title}</h1><div class="post-description">{post(p.number + 50).title}
    and what came of it in the end</div><div class="post-meta">{english(p.day)} · 3 min · {p.author}
    </div></header><div class="toc"><a href="#a">Table of Contents</a></div>
    <div class="post-content">{p.html}</div><footer class="post-footer"><nav class="paginav">
    <a href="/p/0">{post(p.number + 1).title}</a></nav></footer></article></main>"""


def ghost(p):
    return f"""<title>{p.title}</title><main><article class="article post tag-social">
    <header class="article-header gh-canvas"><h1 class="article-title">{p.title}</h1>
    <div class="article-byline"><h4 class="author-name"><a href="/author/a/">{p.author}</a></h4>
    <time class="byline-meta-date" datetime="{p.day}">{p.day:%d %b}</time></div></header>
    <section class="gh-content gh-canvas">{p.html}</section></article></main>
    <aside class="read-more-wrap"><article class="post-card"><h2>{post(p.number + 1).title}</h2>
    <p>{post(p.number + 1).paragraphs[0]}</p><time datetime="2020-01-01">01 Jan</time></article>
    </aside>"""


WITH_COMMENTS = (
    *(kubrick, wordpress_classic, wordpress_blocks, blogger_classic, blogger_threaded),
    *(drupal_6, drupal_7, dotclear, typepad, handmade),
)
THEMES = (*WITH_COMMENTS, hugo, ghost)


def page(theme, p):
    return Document.from_html(theme(p), f"https://notes.example/p/{p.number}")
