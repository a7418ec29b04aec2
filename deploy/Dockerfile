# An example that has not been built or run by this project's tests.
FROM python:3.12-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml requirements.lock README.md /src/
COPY leadscrawl /src/leadscrawl
RUN pip install --no-cache-dir --constraint /src/requirements.lock '/src[fleet]'

RUN useradd --create-home leadscrawl && install --directory --owner leadscrawl /state
USER leadscrawl
# Records wait here while the search server is away.
ENV XDG_STATE_HOME=/state
WORKDIR /project
ENTRYPOINT ["leadscrawl"]
