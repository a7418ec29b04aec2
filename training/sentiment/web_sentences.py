"""Sentences of real pages that name a brand, with the labels in web_sentences.tsv.

The sentences belong to their publishers. The file holds only a digest of each, its target and its
label (model-labelled), so they are found again in an archive of WCXB's pages (Foley 2026) and in
the training part of NewsMTSC.
"""

import csv
import lzma
from collections import defaultdict
from pathlib import Path

import lxml.html
from warcio.archiveiterator import ArchiveIterator

from leadscrawl.keywords.sentiment.statements import LabelledStatement, Statement
from leadscrawl.keywords.tokens import sentence_spans
from leadscrawl.records.base import record_id

LABELS = Path(__file__).with_suffix(".tsv")
DIGEST_LENGTH = 12


def web_sentences(texts):
    """The labelled sentences among these."""
    labels = defaultdict(list)
    with LABELS.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            labels[row["digest"]].append(row)
    return [
        LabelledStatement(Statement.about(text, row["target"], row["language"]), row["label"])
        for text in texts
        for row in labels.pop(digest(text), ())
    ]


def digest(text):
    return record_id(text)[:DIGEST_LENGTH]


def sentences_in(archive):
    """Each sentence of the paragraphs, headings and list items in a .warc.xz file."""
    with lzma.open(archive) as stream:
        for record in ArchiveIterator(stream):
            if record.rec_type != "response" or not (body := record.content_stream().read()):
                continue
            root = lxml.html.fromstring(body, parser=lxml.html.HTMLParser(encoding="utf-8"))
            for block in root.xpath("//p | //h1 | //h2 | //li[not(*)]"):
                text = " ".join(block.text_content().split())
                for start, end in sentence_spans(text):
                    yield text[start:end].strip()
