"""The documented SQL views, for BI tools. They use nothing but SQLite's own functions."""

from leadscrawl.records.base import MONEY_PLACES


def _amount(units: str) -> str:
    return f"{units} / {10**MONEY_PLACES}.0"


def _amounts(columns: str) -> str:
    return ", ".join(f"{_amount(name)} AS {name}" for name in columns.split())


# Two requests can end on one page in the same instant, and a join must not double its rows.
_READ_ONCE = """
    v.page IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM visits twin
        WHERE twin.url = v.url AND twin.fetched_at = v.fetched_at
            AND twin.page IS NOT NULL AND twin.id < v.id)"""

# Named as in D5.4 section 4.1, and joined on uri and timestamp.
_PAPER = {
    "page_core": f"""
        SELECT v.url AS uri, v.fetched_at AS timestamp, v.site AS site_uri, v.language, v.kind,
            v.snapshot
        FROM visits v WHERE {_READ_ONCE}""",
    "site": """
        SELECT id AS uri, country, country AS site_country, category AS site_category,
            language AS site_language, topic AS site_topic
        FROM sites""",
    "ecom_product": f"""
        SELECT url AS uri, fetched_at AS timestamp, product AS product_id, name AS product_name,
            {_amount("price")} AS product_price,
            {_amount("coalesce(price_min, price)")} AS product_price_min,
            {_amount("coalesce(price_max, price)")} AS product_price_max,
            currency AS product_currency, availability AS product_availability
        FROM offers WHERE main""",
    "page_part": f"""
        SELECT v.url AS uri, v.fetched_at AS timestamp, part.column1 AS partid,
            CASE part.column2 WHEN 'title' THEN p.title WHEN 'text' THEN p.text ELSE (
                SELECT group_concat(json_extract(value, '$.text'), char(10))
                FROM json_each(p.comments)) END AS content
        FROM visits v JOIN pages p ON p.id = v.page
        JOIN (VALUES ('title', 'title', 0), ('body', 'text', 0), ('comment', 'comments', 0),
            ('product_name', 'title', 1), ('description', 'text', 1), ('review', 'comments', 1)
        ) part ON part.column3 = (p.kind IS 'product')
        WHERE {_READ_ONCE}""",
    "extracted_keyword": """
        SELECT url AS uri, fetched_at AS timestamp, part AS partid, keyword, keyword AS keywords,
            time AS published, relevance, sentiment, polarity, snippet
        FROM mentions WHERE withdrawn IS NOT TRUE""",
}

_STALE = "coalesce(stale_at <= strftime('%Y-%m-%dT%H:%M:%fZ', 'now'), 0)"
_BELIEF = f"""
    price_seen_at, {_STALE} AS stale, doubt,
    CASE WHEN doubt IS NULL AND NOT {_STALE} THEN {_amount("price")} END AS believed_price"""
_OFFERS = f"""
    SELECT substr(fetched_at, 1, 10) AS day, fetched_at, site, country, language, product, name,
        brand, sku, gtin, {_amounts("price regular_price")}, currency, availability, url, snapshot,
        "key" AS offer, variant, seller, main, source, doubt, {_amounts("doubted_price")}
    FROM offers"""
_CHANGES = f"""
    SELECT substr(time, 1, 10) AS day, time, change, site, country, language, product, name, brand,
        {_amounts("old_price price")}, currency, percent, url, snapshot, "key" AS offer, variant,
        seller, main"""

# Flat, for tools that take one table at a time.
_FLAT = {
    "price_history": f"{_OFFERS} WHERE main",
    "offer_history": _OFFERS,
    "current_products": f"""
        SELECT id AS product, "match" AS match_id, site, country, language, name, brand, sku, gtin,
            {_amounts("price regular_price")}, currency, availability, first_seen, last_seen, url,
            {_BELIEF}, variants, sellers
        FROM products WHERE NOT gone""",
    "listed_offers": f"""
        SELECT id AS offer, product, site, country, language, name, brand, variant, seller, main,
            sku, gtin, {_amounts("price regular_price")}, currency, availability, first_seen,
            last_seen, url, snapshot, {_BELIEF}
        FROM current_offers WHERE NOT gone""",
    "product_changes": f"{_CHANGES}, offers FROM changes WHERE offers > 0",
    "offer_changes": f"{_CHANGES} FROM changes",
    "product_position": f"""
        SELECT time, "key" AS my_key, name, brand, sku, gtin, own, {_amounts("reference price")},
            currency, {_amounts("gap")}, gap_percent, site, country, seller, variant,
            {_amounts("shop_price")}, shop_currency, price_seen_at, shops_listing, shops_in_stock,
            shops_below, below_since, {_amounts("last_week week_change")}, week_change_percent,
            url, product, snapshot
        FROM positions""",
    "shop_position": """
        SELECT time, site, products, listed, listed_percent, in_stock, in_stock_percent, below,
            below_percent, price_index, stale, last_seen
        FROM shop_positions""",
    "keyword_mentions": """
        SELECT substr(time, 1, 10) AS day,
            date(substr(time, 1, 10), '-6 days', 'weekday 1') AS week,
            time, keyword, site, category, country, language, topic, part, relevance, sentiment,
            polarity, title, snippet, url, snapshot, story, product, id AS mention
        FROM mentions WHERE withdrawn IS NOT TRUE""",
    "mention_sentences": """
        SELECT m.id AS mention, m.time, m.keyword, m.site, m.part,
            json_extract(s.value, '$.text') AS sentence,
            json_extract(s.value, '$.polarity') AS polarity,
            json_extract(s.value, '$.sentiment') AS sentiment, m.url, m.snapshot
        FROM mentions m, json_each(m.sentences) s
        WHERE m.withdrawn IS NOT TRUE AND s.type = 'object'""",
    "site_ranks": """
        SELECT substr(day, 1, 10) AS day, site, category, country, rank, percent, pages
        FROM ranks WHERE url IS NULL""",
}

VIEWS: dict[str, str] = _PAPER | _FLAT  # name: its SELECT
