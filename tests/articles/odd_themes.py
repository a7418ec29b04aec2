"""Blogs whose themes mislead in one way each, with made-up posts."""

from datetime import timedelta

from tests.articles.blog_themes import SIDEBAR, english


def _page(p, above="", body=None, below="", head="", byline=True, dated=True):
    details = f"<span class=author>{p.author}</span> " * byline
    details += f"<span>{english(p.day)}</span>" * dated
    body = f"<div class=entry-content>{p.html}</div>" if body is None else body
    return f"""<html lang=en><head><title>{p.title} | Notes</title>{head}</head><body>
<header><a href=/>Notes</a></header><div class=post><h1>{p.title}</h1>
<div class=meta>{above} {details}</div>{body}{below}</div>{SIDEBAR}
<footer>Notes, since long ago</footer></body></html>"""


def _edited(p):
    return p.day + timedelta(days=400 + p.number)


def _halves(p):
    return f"<p>{p.paragraphs[0]}</p>", "".join(f"<p>{text}</p>" for text in p.paragraphs[1:])


def edit_hidden_by_a_style_sheet(p):
    return _page(p, f'<span class="updated rich-snippet-hidden">{_edited(p)}T09:12:00+00:00</span>')


def edit_as_the_hatom_date(p):
    return _page(p, f"<time class=updated datetime={_edited(p)}>{english(_edited(p))}</time>")


def edit_hidden_inline(p):
    return _page(p, f'<time style="display:none" datetime={_edited(p)}>{_edited(p)}</time>')


def edit_in_a_hidden_footer(p):
    extra = f"""<div class=hatom-extra style="display:none"><span class=entry-title>{p.title}</span>
<span class=updated>{english(_edited(p))}</span></div>"""
    return _page(p, below=f"{extra}<p class=info>{english(p.day)}</p>", dated=False)


def edit_with_both_classes(p):
    edit = f'<time class="entry-date updated" datetime={_edited(p)}>{english(_edited(p))}</time>'
    return _page(p, f"{edit} <time class=published>{english(p.day)}</time>", dated=False)


def edit_declared_as_publication(p):
    names = ("article:published_time", "article:modified_time")
    return _page(p, head="".join(f"<meta property={n} content={_edited(p)}T09:00Z>" for n in names))


def author_in_an_aside(p):
    aside = f"<aside class=entry-info>Posted by <a href=/u/{p.number % 3}>{p.author}</a></aside>"
    return _page(p, below=aside, byline=False)


def author_in_a_widget(p):
    box = f"<div class=widget><span class=author-name>{p.author}</span></div>"
    return _page(p, box, byline=False)


def author_beside_the_comment_count(p):
    line = f"<p class=comments-link>by <a rel=author href=/author/x>{p.author}</a> | 2 comments</p>"
    return _page(p, line, byline=False)


def author_far_below(p):
    tags = "".join(f"<li><a href=/t/{n}>Topic {n}</a></li>" for n in range(50))
    box = f"<ul>{tags}</ul><div><a href=/author/{p.number % 3}>{p.author}</a></div>"
    return _page(p, below=box, byline=False)


def author_linked_by_profile(p):
    link = f"<a href=/members/{p.author.split()[0].lower()}/>{p.author}</a>"
    return _page(p, link, byline=False)


def author_after_an_icon(p):
    return _page(p, f'<span><i class="fa fa-user"></i> {p.author}</span>', byline=False)


def body_in_like_blocks(p):
    blocks = (
        f"<section><div class=text-block><p>{text}</p></div></section>" for text in p.paragraphs
    )
    return _page(p, body="".join(blocks))


def body_cut_by_a_box_in_some_posts(p):
    parts = _halves(p) if p.number > 20 else (p.html,)
    blocks = (f"<div class=entry-content>{part}</div>" for part in parts)
    return _page(p, body="<div class=ad>Advertisement</div>".join(blocks))


def body_with_an_extended_part_in_some_posts(p):
    first, rest = _halves(p) if p.number > 20 else (p.html, "")
    return _page(p, body=f"<div class=entry-body>{first}</div><div class=entry-more>{rest}</div>")


def body_closed_early_in_some_posts(p):
    first, rest = _halves(p) if p.number > 20 else (p.html, "")
    return _page(p, body=f"<div class=entry-content>{first}</div>{rest}")


def body_in_a_builders_widgets(p):
    blocks = (f'<div class="widget text-widget"><p>{text}</p></div>' for text in p.paragraphs)
    return _page(p, body=f"<div class=entry-content>{''.join(blocks)}</div>")


def body_behind_a_read_more(p):
    first, rest = _halves(p)
    return _page(
        p, body=f"<div class=entry-content>{first}<span class=readmore>{rest}</span></div>"
    )


def body_in_lines(p):
    lines = (line for text in p.paragraphs for line in text.replace(". ", ".\n").split("\n"))
    blocks = "".join(f"<div class=separator><span>{line}</span></div>" for line in lines)
    return _page(p, body=f"<div class=post-body>{blocks}</div>")


ODD_THEMES = [
    theme for name, theme in list(globals().items()) if name.startswith(("edit", "author", "body"))
]
