<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel>
<title>{{ paper.title }}</title><link>{{ origin }}/</link><description>{{ paper.title }}</description>
{% for story in stories %}<item>
  <title>{{ story.title }}</title><link>{{ origin }}{{ story.path }}</link>
  <pubDate>{{ story.published.strftime("%a, %d %b %Y %H:%M:%S +0000") }}</pubDate>
</item>
{% endfor %}</channel></rss>
