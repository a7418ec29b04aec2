"""What is looked for in pages: keywords, sentiment and plugins."""

from leadscrawl.config.section import Section


class Keyword(Section):
    name: str
    aliases: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    case_sensitive: bool = False


class AnalysisSettings(Section):
    sentiment: str = "builtin"
    plugins: tuple[str, ...] = ()  # import paths of users' plugins
